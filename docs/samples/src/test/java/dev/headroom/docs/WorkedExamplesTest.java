package dev.headroom.docs;

import static dev.headroom.Reason.INSUFFICIENT;
import static dev.headroom.Reason.PAUSED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.headroom.Counter;
import dev.headroom.Draw;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Stock;
import dev.headroom.StockLevel;
import dev.headroom.StoreHeadroom;
import dev.headroom.Window;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The examples that the manual works through in prose or in a table, with the same figures. */
class WorkedExamplesTest {
  private static final Instant NOON = Instant.parse("2027-02-20T12:00:00Z");
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Window DAY = Window.day(ZoneOffset.UTC);
  private static final Window MONTH = Window.month(ZoneOffset.UTC);

  private final AtomicReference<Instant> now = new AtomicReference<>(NOON);
  private final StoreHeadroom headroom =
      Headroom.inMemory(((InstantSource) now::get).withZone(ZoneOffset.UTC));
  private final Counter shoes = Stock.named("warehouse").counter("sku-42");

  @AfterEach
  void close() {
    headroom.close();
  }

  @Test
  void aSaleLowersOnHandAndAHoldOrAFloorDoesNot() {
    headroom.restock("delivery", shoes.line(10)).orThrow();
    headroom.deduct("sale", shoes.line(3)).orThrow();
    assertThat(onHandHeldAndAvailable(shoes)).containsExactly(7, 0, 7);
    headroom.reserve("cart", HOUR, shoes.line(2)).orThrow();
    assertThat(onHandHeldAndAvailable(shoes)).containsExactly(7, 2, 5);
    headroom.setFloor("safety", shoes, 1).orThrow();
    assertThat(onHandHeldAndAvailable(shoes)).containsExactly(7, 2, 4);
  }

  @Test
  void anItemUnderItsFloorIsOverdrawn() {
    headroom.restock("delivery", shoes.line(2)).orThrow();
    headroom.setFloor("safety", shoes, 3).orThrow();
    assertThat(headroom.balance(shoes).overdrawn()).isOne();
  }

  @Test
  void aSettlementReplacesOnlyWhatIsStillHeld() {
    headroom.restock("delivery", shoes.line(20)).orThrow();
    headroom.reserve("order", HOUR, shoes.line(10)).orThrow();
    headroom.capture("parcel", "order", shoes.line(3)).orThrow();
    headroom.settle("order", shoes.line(5)).orThrow();
    assertThat(used(shoes)).isEqualTo(8);
  }

  @Test
  void aRequestThatHasNothingLeftCanStillBeReleasedOrCancelled() {
    headroom.restock("delivery", shoes.line(1)).orThrow();
    headroom.reserve("expired", HOUR, shoes.line(1)).orThrow();
    assertRejected(INSUFFICIENT, headroom.reserve("rejected", HOUR, shoes.line(1)));
    now.set(NOON.plus(HOUR));
    for (String id : List.of("expired", "rejected")) {
      headroom.release(id).orThrow();
      headroom.cancel(id).orThrow();
      headroom.release(id).orThrow();
    }
    assertThat(used(shoes)).isZero();
  }

  @Test
  void aLoweredLimitOverdrawsAndKeepsItsHolds() {
    Counter card = Limit.named("spend").of(100).counter("card");
    headroom.reserve("payment", HOUR, card.line(80)).orThrow();
    Counter lowered = Limit.named("spend").of(50).counter("card");
    assertRejected(INSUFFICIENT, headroom.deduct("more", lowered.line(1)));
    assertThat(headroom.balance(lowered).overdrawn()).isEqualTo("30");
    headroom.confirm("payment").orThrow();
  }

  @Test
  void aStepUsesTheLimitOfItsOwnKey() {
    Counter ann = Limit.named("api").per(DAY).of(10).counter("ann");
    Counter bob = Limit.named("api").per(DAY).of(1_000).counter("bob");
    headroom.reserve("hold", HOUR, ann.line(1)).orThrow();
    now.set(NOON.plus(HOUR));
    headroom.deduct("ann", ann.line(10)).orThrow();
    headroom.deduct("bob", bob.line(1)).orThrow();
    assertRejected(INSUFFICIENT, headroom.confirmOrRetake("hold"));
  }

  @Test
  void aRefundOfUsageFromBeforeAResetFreesNothing() {
    Counter calls = Limit.named("calls").of(10).counter("ann");
    headroom.deduct("before", calls.line(6)).orThrow();
    headroom.reset("goodwill", calls).orThrow();
    headroom.deduct("after", calls.line(7)).orThrow();
    headroom.refund("refund", "before", calls.line(6)).orThrow();
    assertThat(used(calls)).isEqualTo(7);
  }

  @Test
  void aCalendarLimitIsPausedOneWindowAtATime() {
    Counter calls = Limit.named("calls").per(DAY).of(10).counter("ann");
    assertThatIllegalArgumentException().isThrownBy(() -> headroom.pause("all", calls).orThrow());
    headroom.pause("today", calls.at(NOON)).orThrow();
    assertRejected(PAUSED, headroom.deduct("call", calls.line(1)));
  }

  @Test
  void anotherBillingDayIsAnotherWindow() {
    headroom.deduct("call", Limit.named("api").per(MONTH).of(9).counter("ann").line(5)).orThrow();
    assertThat(used(Limit.named("api").per(MONTH.startingOn(15)).of(9).counter("ann"))).isZero();
  }

  @Test
  void anAnchorGivesTheDayUnlessStartingOnDoes() {
    Window quarter = MONTH.times(3, LocalDate.of(2027, 2, 10));
    assertThat(spanAtNoon(quarter)).isEqualTo(span("2027-02-10", "2027-05-10"));
    assertThat(spanAtNoon(quarter.startingOn(15))).isEqualTo(span("2027-02-15", "2027-05-15"));
  }

  @Test
  void usesThatShareASlotComeBackAtItsEnd() {
    Limit limit = Limit.named("calls").per(Window.rolling(Duration.ofMinutes(100))).of(2);
    Counter alone = limit.counter("alone");
    Counter shared = limit.counter("shared");
    now.set(NOON.plusSeconds(10));
    headroom.consume(List.of(alone.line(1), shared.line(1))).orThrow();
    now.set(NOON.plusSeconds(30));
    headroom.consume(shared.line(1)).orThrow();

    assertThat(headroom.check(alone.line(2)).get(0).resetsAt())
        .contains(Instant.parse("2027-02-20T13:40:10Z"));
    assertThat(headroom.check(shared.line(1)).get(0).resetsAt())
        .contains(Instant.parse("2027-02-20T13:41:00Z"));
  }

  @Test
  void aReleaseDoesNotFillABucketAboveItsAmount() {
    Counter api = Limit.named("api").of(25).refilling(10, Duration.ofSeconds(30)).counter("key");
    headroom.reserve("hold", HOUR, api.line(10)).orThrow();
    now.set(NOON.plusSeconds(15));
    assertThat(headroom.balance(api).available()).isEqualTo("20");
    assertThat(headroom.level(api).held()).isEqualTo("5");
    headroom.release("hold").orThrow();
    assertThat(headroom.balance(api).available()).isEqualTo("25");
  }

  @Test
  void theOrderOfTwoDrawsDecidesWhetherBothFit() {
    Counter near = Stock.named("seoul").counter("sku-42");
    Counter far = Stock.named("busan").counter("sku-42");
    headroom.restock("delivery", List.of(near.line(1), far.line(1))).orThrow();
    Draw fromBoth = Draw.of(1).from(near, far);
    Draw fromNear = Draw.of(1).from(near);
    assertRejected(INSUFFICIENT, headroom.deduct("first", List.of(fromBoth, fromNear)));
    headroom.deduct("second", List.of(fromNear, fromBoth)).orThrow();
  }

  private List<Integer> onHandHeldAndAvailable(Counter item) {
    StockLevel level = headroom.level(item);
    return List.of(
        level.onHand().intValue(), level.held().intValue(), level.balance().available().intValue());
  }

  private int used(Counter counter) {
    return headroom.balance(counter).used().intValueExact();
  }

  private static Window.Span spanAtNoon(Window window) {
    return Limit.named("any").per(window).of(1).counter("key").at(NOON).window().orElseThrow();
  }

  private static Window.Span span(String start, String end) {
    return new Window.Span(Instant.parse(start + "T00:00:00Z"), Instant.parse(end + "T00:00:00Z"));
  }

  private static void assertRejected(Reason reason, Outcome outcome) {
    assertThat(outcome)
        .isInstanceOfSatisfying(
            Outcome.Rejected.class, no -> assertThat(no.reason()).isEqualTo(reason));
  }
}
