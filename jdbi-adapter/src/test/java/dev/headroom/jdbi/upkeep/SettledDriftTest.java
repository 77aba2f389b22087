package dev.headroom.jdbi.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Balance;
import dev.headroom.Change;
import dev.headroom.Counter;
import dev.headroom.HistoryEntry;
import dev.headroom.Limit;
import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Repair;
import dev.headroom.StockLevel;
import dev.headroom.Window;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.OnEveryDatabase;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A repair undoes a change by hand, and nothing that a later write has set. */
class SettledDriftTest extends OnEveryDatabase {
  private static final Counter CARD = Limit.named("spend").of(100).counter("card");

  private JdbiHeadroom headroom;
  private int repairs;

  @BeforeEach
  void start() {
    headroom = builder().retention(DAY).build();
  }

  @AfterEach
  void close() {
    headroom.close();
  }

  @ParameterizedTest
  @CsvSource({"true, false", "false, false", "true, true", "false, true"})
  void aCountStandsThoughAHoldsRowIsDeleted(boolean beforeTheCount, boolean ofALot) {
    Counter counted = ofALot ? SHOES.lot("B17") : SHOES;
    headroom.restock("delivery", counted.line(20), clock.instant().plus(DAY)).orThrow();
    headroom.reserve("cart", DAY.dividedBy(2), SHOES.line(5)).orThrow();
    if (beforeTheCount) {
      execute("DELETE FROM headroom_hold");
    }
    clock.advance(Duration.ofSeconds(1));
    StockLevel level = headroom.level(counted);
    clock.advance(Duration.ofSeconds(1));
    headroom.recount("count", level.counted(19)).orThrow();
    headroom.deduct("sold", SHOES.line(2)).orThrow();
    execute("DELETE FROM headroom_hold");

    repair(headroom.maintenance().planRepairs());

    assertThat(headroom.level(counted).onHand()).isEqualTo("17");
    assertThat(headroom.level(SHOES).held()).isEqualTo("5");
    assertThat(headroom.balance(SHOES).available()).isEqualTo("12");
    assertMovementsAddUp();
    clock.advance(DAY);
    assertThat(headroom.level(SHOES).onHand()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"true, false", "false, false", "true, true", "false, true"})
  void soDoesOneOfTheSameInstantAsLaterWrites(boolean beforeTheCount, boolean ofALot) {
    Counter counted = ofALot ? SHOES.lot("B17") : SHOES;
    headroom.restock("delivery", counted.line(20)).orThrow();
    headroom.reserve("cart", DAY, SHOES.line(5)).orThrow();
    if (beforeTheCount) {
      execute("UPDATE headroom_hold SET amount = 8");
    }
    headroom.recount("count", headroom.level(counted).counted(19)).orThrow();
    headroom.deduct("sold", SHOES.line(2)).orThrow();
    headroom.writeOff("broken", counted.line(1)).orThrow();
    execute("UPDATE headroom_hold SET amount = 8");

    repair(headroom.maintenance().planRepairs());

    assertThat(headroom.level(counted).onHand()).isEqualTo("16");
  }

  @Test
  void aCountStandsThoughAStrayRowWasCountedAsHeld() {
    headroom.restock("delivery", SHOES.line(20)).orThrow();
    headroom.reserve("cart", DAY, SHOES.line(5)).orThrow();
    execute("UPDATE headroom_hold SET amount = 8");
    headroom.recount("count", headroom.level(SHOES).counted(20)).orThrow();

    repair(headroom.maintenance().planRepairs());

    assertThat(headroom.level(SHOES).onHand()).isEqualTo("20");
    assertThat(headroom.balance(SHOES).available()).isEqualTo("15");
    assertMovementsAddUp();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "limit_amount = limit_amount + 7",
        "used_amount = used_amount + 7",
        "used_amount = 0",
        "floor_amount = 7"
      })
  void aCountStands(String change) {
    headroom.restock("delivery", SHOES.line(23)).orThrow();
    headroom.deduct("sold", SHOES.line(3)).orThrow();
    List<Repair> planned = byHand(change);

    headroom.recount("count", headroom.level(SHOES).counted(20)).orThrow();
    repair(planned);

    assertThat(headroom.level(SHOES).onHand()).isEqualTo("20");
    assertThat(headroom.balance(SHOES).available()).isEqualTo("20");
    assertMovementsAddUp();
    headroom.cancel("sold").orThrow();
    assertThat(headroom.level(SHOES).onHand()).isEqualTo("23");
    clock.advance(DAY.multipliedBy(2));
    headroom.maintenance().purge();
    assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
  }

  @Test
  void aCountThatAgreesWithTheChangeStands() {
    headroom.restock("delivery", SHOES.line(20)).orThrow();
    List<Repair> planned = byHand("limit_amount = 27");

    headroom.recount("count", headroom.level(SHOES).counted(27)).orThrow();
    repair(planned);

    assertThat(headroom.level(SHOES).onHand()).isEqualTo("27");
  }

  @Test
  void aChangeWhileTheShelfIsCountedIsStillUndone() {
    headroom.restock("delivery", SHOES.line(20)).orThrow();
    StockLevel before = headroom.level(SHOES);
    headroom.deduct("sold", SHOES.line(1)).orThrow();
    List<Repair> planned = byHand("limit_amount = 27");

    headroom.recount("count", before.counted(18)).orThrow();
    repair(planned);

    assertThat(headroom.level(SHOES).onHand()).isEqualTo("17");
  }

  @ParameterizedTest
  @ValueSource(strings = {"used_amount = 10", "used_amount = 0, details = NULL"})
  void aResetStands(String change) {
    Counter rolling = Limit.named("calls").per(Window.rolling(DAY)).of(100).counter("card");
    headroom.deduct("spent", List.of(CARD.line(3), rolling.line(3))).orThrow();
    List<Repair> planned = byHand(change);

    headroom.reset("goodwill", CARD).orThrow();
    headroom.reset("more-goodwill", rolling).orThrow();
    repair(planned);

    clock.advance(DAY.multipliedBy(2));
    assertThat(headroom.balance(CARD).used()).isZero();
    assertThat(headroom.balance(rolling).used()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aResetSparesAHoldThoughItsRowIsDeleted(boolean beforeTheReset) {
    Counter rolling = Limit.named("calls").per(Window.rolling(DAY)).of(100).counter("card");
    headroom.deduct("spent", List.of(CARD.line(3), rolling.line(3))).orThrow();
    headroom.reserve("earlier", DAY, List.of(CARD.line(5), rolling.line(5))).orThrow();
    if (beforeTheReset) {
      execute("DELETE FROM headroom_hold");
    }
    headroom.reset("goodwill", CARD).orThrow();
    headroom.reset("more-goodwill", rolling).orThrow();
    headroom.reserve("later", DAY, List.of(CARD.line(2), rolling.line(2))).orThrow();
    execute("DELETE FROM headroom_hold");

    repair(headroom.maintenance().planRepairs());

    assertThat(headroom.balance(CARD).used()).isEqualTo("7");
    assertThat(headroom.balance(rolling).used()).isEqualTo("7");
    headroom.confirm("earlier").orThrow();
    headroom.cancel("earlier").orThrow();
    assertThat(headroom.balance(CARD).used()).isEqualTo("2");
    assertThat(headroom.balance(rolling).used()).isEqualTo("2");
    assertThat(headroom.maintenance().reconcile().drifts()).isEmpty();
  }

  @Test
  void anOverrideStands() {
    headroom.setLimit("first", CARD, 50).orThrow();
    List<Repair> planned = byHand("limit_amount = 57");

    headroom.setLimit("second", CARD, 20).orThrow();
    repair(planned);

    assertThat(headroom.balance(CARD).limit()).isEqualTo("20");
  }

  @Test
  void aFloorStands() {
    headroom.restock("delivery", SHOES.line(20)).orThrow();
    headroom.setFloor("first", SHOES, 2).orThrow();
    List<Repair> planned = byHand("floor_amount = 0");

    headroom.setFloor("second", SHOES, 5).orThrow();
    repair(planned);

    assertMovementsAddUp();
    assertThat(headroom.level(SHOES).floor()).isEqualTo("5");
    assertThat(headroom.level(SHOES).onHand()).isEqualTo("20");
  }

  @Test
  void aCountThatSawTheChangeStandsAlthoughSalesWentOn() {
    headroom.restock("delivery", SHOES.line(20)).orThrow();
    List<Repair> planned = byHand("used_amount = 7");
    StockLevel before = headroom.level(SHOES);
    headroom.deduct("sold", SHOES.line(1)).orThrow();

    headroom.recount("count", before.counted(20)).orThrow();
    repair(planned);

    assertThat(headroom.level(SHOES).onHand()).isEqualTo("19");
    assertMovementsAddUp();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void earlierLevelsAndRetentionKeepToTheCount(boolean purgesFirst) {
    headroom.restock("delivery", SHOES.line(22)).orThrow();
    Instant before = clock.instant();
    clock.advance(MINUTE);
    List<Repair> planned = byHand("limit_amount = 29");
    headroom.recount("count", headroom.level(SHOES).counted(20)).orThrow();
    Instant after = clock.instant();
    clock.advance(DAY.multipliedBy(2));
    if (purgesFirst) {
      headroom.maintenance().purge();
    }

    repair(planned);

    assertThat(headroom.level(SHOES, after).onHand()).isEqualTo("20");
    if (!purgesFirst) {
      assertThat(headroom.level(SHOES, before).onHand()).isEqualTo("22");
    }
    headroom.maintenance().purge();
    assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
    assertThat(headroom.level(SHOES).onHand()).isEqualTo("20");
  }

  @Test
  void movementsAddUpToTheRepairedFigures() {
    headroom.restock("delivery", SHOES.line(20)).orThrow();
    headroom.deduct("sold", SHOES.line(3)).orThrow();

    repair(byHand("used_amount = 10, limit_amount = 25"));

    assertThat(headroom.balance(SHOES).used()).isEqualTo("3");
    assertMovementsAddUp();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void soDoThoseOfARepairInFormat2(boolean wasPublished) {
    headroom.restock("delivery", SHOES.line(20)).orThrow();
    headroom.deduct("sold", SHOES.line(3)).orThrow();
    repair(byHand("used_amount = 10"));
    if (wasPublished) {
      assertThat(headroom.changes("", 10)).hasSize(3);
      replace(",'mended':{'limit':0,'used':0},'lines':[{", ",'lines':[{'moved':-7,");
    }
    replace("'mended':{'limit':0,'used':-7}", "'moved':-7");

    assertMovementsAddUp();
    assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
  }

  private static void replace(String json, String with) {
    String from = json.replace('\'', '"');
    assertThat(
            execute(
                "UPDATE headroom_ledger SET body = REPLACE(body, ?, ?) WHERE body LIKE ?",
                from,
                with.replace('\'', '"'),
                "%" + from + "%"))
        .isOne();
  }

  private void assertMovementsAddUp() {
    Balance balance = headroom.balance(SHOES);
    List<Movement> feed =
        headroom.changes("", 10).stream().map(Change::movements).flatMap(List::stream).toList();
    List<HistoryEntry> history = headroom.history(SHOES, 0, 10);
    assertThat(sum(feed.stream().map(Movement::usedChange))).isEqualTo(balance.used());
    assertThat(sum(feed.stream().map(Movement::limitChange))).isEqualTo(balance.limit());
    assertThat(feed.get(feed.size() - 1).balance()).isEqualTo(balance);
    assertThat(sum(history.stream().map(HistoryEntry::usedChange))).isEqualTo(balance.used());
    assertThat(sum(history.stream().map(HistoryEntry::limitChange))).isEqualTo(balance.limit());
    assertThat(history.get(history.size() - 1).balance()).isEqualTo(balance);
    assertThat(sumInTheView("used_change")).isEqualByComparingTo(balance.used());
    assertThat(sumInTheView("limit_change")).isEqualByComparingTo(balance.limit());
  }

  private static BigDecimal sumInTheView(String column) {
    String query = "SELECT SUM(" + column + ") FROM headroom_movement";
    return fixture.jdbi().withHandle(handle -> handle.select(query).mapTo(BigDecimal.class).one());
  }

  @Test
  void aDriftAndItsRepairNameTheirWindow() {
    Instant friday = clock.instant().plus(DAY.multipliedBy(4));
    Counter room = Limit.named("rooms").per(Window.day(ZoneOffset.UTC)).of(9).counter("double");
    headroom.deduct("booking", room.at(friday).line(1)).orThrow();

    Repair repair = byHand("used_amount = 5").get(0);

    assertThat(repair.drift().counter()).isEqualTo(room.at(friday));
    assertThat(repair.apply("ticket").orThrow().movements())
        .map(Movement::counter)
        .containsExactly(room.at(friday));
  }

  private List<Repair> byHand(String change) {
    execute("UPDATE headroom_counter SET " + change);
    List<Repair> planned = headroom.maintenance().planRepairs();
    assertThat(planned).isNotEmpty();
    return planned;
  }

  /** Applies the earlier plans, which may be stale, and then whatever is planned now. */
  private void repair(List<Repair> planned) {
    assertThat(planned.stream().map(this::apply).toList())
        .filteredOn(outcome -> !outcome.isApplied())
        .allMatch(outcome -> ((Outcome.Rejected) outcome).reason() == Reason.STALE_LEVEL);
    headroom.maintenance().planRepairs().forEach(repair -> apply(repair).orThrow());
    assertThat(headroom.maintenance().reconcile().drifts()).isEmpty();
  }

  private Outcome apply(Repair repair) {
    return repair.apply("ticket-" + ++repairs);
  }

  private static BigDecimal sum(Stream<BigDecimal> amounts) {
    return amounts.reduce(BigDecimal.ZERO, BigDecimal::add);
  }
}
