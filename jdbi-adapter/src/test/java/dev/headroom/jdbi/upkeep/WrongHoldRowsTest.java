package dev.headroom.jdbi.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.Repair;
import dev.headroom.StockLevel;
import dev.headroom.StoreHeadroom;
import dev.headroom.Window;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.OnEveryDatabase;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The rows of holds are changed by hand, before or after a write that sets a figure. After a
 * repair, every counter must be as it is in a twin whose rows nobody has touched.
 */
class WrongHoldRowsTest extends OnEveryDatabase {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Counter BUCKET =
      Limit.named("api").of(100).refilling(1, MINUTE).counter("k");
  private static final List<Counter> COUNTERS =
      List.of(
          SHOES,
          BUCKET,
          Limit.named("ever").of(100).counter("k"),
          Limit.named("daily").per(Window.day(ZoneOffset.UTC)).of(100).counter("k"),
          Limit.named("rolling").per(Window.rolling(HOUR.multipliedBy(3))).of(100).counter("k"));

  enum ByHand {
    RAISED("UPDATE headroom_hold SET amount = 8 WHERE amount = 5"),
    LOWERED("UPDATE headroom_hold SET amount = 1 WHERE amount = 5"),
    MOVED("UPDATE headroom_hold SET expires_at = expires_at + 1 WHERE amount = 5"),
    RENAMED("UPDATE headroom_hold SET request_id = counter_key WHERE amount = 5"),
    DELETED("DELETE FROM headroom_hold WHERE amount = 5"),
    ADDED(
        """
        INSERT INTO headroom_hold (tenant, counter_key, expires_at, request_id, lapses_at, amount, first_line)
        SELECT tenant, counter_key, expires_at + 3600000000, counter_key, lapses_at, 7, first_line
        FROM headroom_hold WHERE amount = 5""");

    private final String sql;

    ByHand(String sql) {
      this.sql = sql;
    }

    void apply() {
      assertThat(execute(sql)).isEqualTo(COUNTERS.size());
    }
  }

  private JdbiHeadroom headroom;
  private StoreHeadroom twin;
  private int ids;
  private Duration pause = Duration.ofMillis(60);

  @BeforeEach
  void hold() {
    headroom = builder().build();
    twin = Headroom.inMemory(clock);
    both(each -> each.restock("delivery", SHOES.line(40)).orThrow());
    both(each -> each.deduct("spent", lines(3)).orThrow());
    both(each -> each.reserve("cart", HOUR, lines(5)).orThrow());
    both(each -> each.reserve("other", DAY, lines(2)).orThrow());
  }

  @AfterEach
  void close() {
    headroom.close();
    twin.close();
  }

  @ParameterizedTest
  @EnumSource
  void rowsThatWereWrongAtACountOrAReset(ByHand change) {
    change.apply();
    countAndReset(30);
    both(each -> each.deduct("since", lines(4)).orThrow());
    repairAndCompare();

    // A second repair must not correct the same write again.
    change.apply();
    repairAndCompare();

    both(each -> each.confirm("cart").orThrow());
    both(each -> each.cancel("cart").orThrow());
    compare();
  }

  @ParameterizedTest
  @EnumSource
  void rowsThatWereStillRightThen(ByHand change) {
    countAndReset(30);
    change.apply();
    repairAndCompare();
  }

  @ParameterizedTest
  @EnumSource(names = {"RAISED", "DELETED"})
  void rowsOfAHoldThatHasGrownSince(ByHand change) {
    both(each -> each.adjust("less", "cart", lines(4)).orThrow());
    countAndReset(30);
    both(each -> each.adjust("more", "cart", lines(5)).orThrow());
    change.apply();
    repairAndCompare();
  }

  @ParameterizedTest
  @EnumSource(names = {"RAISED", "LOWERED", "DELETED"})
  void aCountThatTakesHeldUnits(ByHand change) {
    change.apply();
    countAndReset(4);
    repairAndCompare();

    both(each -> each.release("cart").orThrow());
    compare();
  }

  @ParameterizedTest
  @EnumSource(names = {"LOWERED", "DELETED"})
  void aSurplusThatHasBeenSoldSince(ByHand change) {
    change.apply();
    countAndReset(30);
    both(each -> each.charge("sold", SHOES.line(30)).orThrow());
    repairAndCompare();
  }

  @ParameterizedTest
  @EnumSource(names = {"RAISED", "DELETED"})
  void refillsMakeUpForTheError(ByHand change) {
    change.apply();
    countAndReset(30);
    clock.advance(MINUTE.multipliedBy(4));
    both(each -> each.deduct("soon", BUCKET.line(1)).orThrow());
    clock.advance(MINUTE.multipliedBy(5));
    both(each -> each.deduct("later", BUCKET.line(20)).orThrow());
    repairAndCompare();
  }

  @ParameterizedTest
  @EnumSource(names = {"RAISED", "DELETED"})
  void writesAtTheVeryInstantOfACountAreNotTakenForItsError(ByHand change) {
    pause = Duration.ZERO;
    countAndReset(30);
    both(each -> each.restock("more", SHOES.line(9)).orThrow());
    change.apply();
    repairAndCompare();

    change.apply();
    both(each -> each.recount("again", each.level(SHOES).counted(20)).orThrow());
    both(each -> each.deduct("since", SHOES.line(2)).orThrow());
    repairAndCompare();
  }

  @Test
  void rowsOfAHoldThatCameLater() {
    both(each -> each.release("cart").orThrow());
    both(each -> each.release("other").orThrow());
    countAndReset(30);
    both(each -> each.reserve("later", HOUR, lines(5)).orThrow());
    assertThat(execute("DELETE FROM headroom_hold")).isPositive();
    repairAndCompare();
  }

  @Test
  void aNewLimitReadsNoRow() {
    ByHand.RAISED.apply();
    set((each, counter) -> each.setLimit("limit " + counter, counter, 50).orThrow());
    both(each -> each.setFloor("floor", SHOES, 2).orThrow());
    repairAndCompare();
  }

  @Test
  void aWrongRowThatIsDueGivesNothingBack() {
    ByHand.RAISED.apply();
    both(each -> each.deduct("since", lines(7)).orThrow());
    clock.advance(HOUR);
    repairAndCompare();
  }

  private static List<Line> lines(int amount) {
    return COUNTERS.stream().map(counter -> counter.line(amount)).toList();
  }

  private void countAndReset(int onHand) {
    both(each -> each.recount("count", each.level(SHOES).counted(onHand)).orThrow());
    set((each, counter) -> each.reset("reset " + counter, counter).orThrow());
  }

  private void set(BiConsumer<Headroom, Counter> write) {
    both(each -> COUNTERS.stream().skip(1).forEach(limit -> write.accept(each, limit)));
  }

  private void both(Consumer<Headroom> write) {
    write.accept(headroom);
    write.accept(twin);
    clock.advance(pause);
  }

  private void repairAndCompare() {
    List<Repair> planned = headroom.maintenance().planRepairs();
    assertThat(planned).hasSameSizeAs(COUNTERS);
    clock.advance(Duration.ofSeconds(6));
    planned.forEach(repair -> repair.apply("ticket-" + ++ids).orThrow());
    compare();
  }

  private void compare() {
    for (Counter counter : COUNTERS) {
      StockLevel right = twin.level(counter);
      assertThat(headroom.level(counter))
          .as("%s", counter)
          .returns(right.balance(), StockLevel::balance)
          .returns(right.held(), StockLevel::held);
    }
    assertThat(headroom.maintenance().reconcile().drifts()).isEmpty();
  }
}
