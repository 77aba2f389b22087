package dev.headroom.docs;

import static dev.headroom.Reason.INSUFFICIENT;
import static dev.headroom.Reason.OTHER_DEADLINE;
import static dev.headroom.Reason.PAUSED;
import static dev.headroom.Reason.STALE_LEVEL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Claim;
import dev.headroom.Counter;
import dev.headroom.Draw;
import dev.headroom.Headroom;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.RequestState;
import dev.headroom.Stock;
import dev.headroom.StockLevel;
import dev.headroom.StoreHeadroom;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.TextStyle;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The worked examples of the rules of stock. Each asserts the figures that the page shows. */
class StockRulesTest {
  private final Instant monday = Instant.parse("2027-02-01T00:00:00Z");
  private final Instant tuesday = monday.plus(Duration.ofDays(1));
  private final Instant wednesday = monday.plus(Duration.ofDays(2));
  private final Instant friday = monday.plus(Duration.ofDays(4));
  private final Instant sunday = monday.plus(Duration.ofDays(6));
  private final Duration week = Duration.ofDays(7);
  private final AtomicReference<Instant> now = new AtomicReference<>(monday);
  private final StoreHeadroom headroom =
      Headroom.inMemory(((InstantSource) now::get).withZone(ZoneOffset.UTC));
  private final Counter milk = Stock.named("seoul").counter("milk");
  private final Counter farMilk = Stock.named("busan").counter("milk");

  @AfterEach
  void close() {
    headroom.close();
  }

  @Test
  void figures() {
    // docs:start figures
    headroom.restock("delivery", milk.line(10)).orThrow();
    headroom.deduct("sale", milk.line(3)).orThrow();
    headroom.reserve("cart", week, milk.line(2)).orThrow();
    assertOnHand(milk, 7);
    assertAvailable(milk, 5);
    // docs:end
  }

  @Test
  void lots() {
    // docs:start rule-1
    headroom.restock("first", milk.line(2), friday).orThrow();
    headroom.restock("second", milk.line(3), friday).orThrow();
    headroom.restock("third", milk.lot("B17").line(4), friday).orThrow();
    assertFree(milk, "5 until Friday, 4 B17 until Friday");
    assertRejected(OTHER_DEADLINE, headroom.restock("fourth", milk.lot("B17").line(1), sunday));
    // docs:end
  }

  @Test
  void claims() {
    // docs:start rule-2
    headroom.restock("first", milk.line(3), sunday).orThrow();
    headroom.restock("second", milk.line(2), friday).orThrow();
    headroom.setFloor("allow backorders", milk, -10).orThrow();
    headroom.deduct("ann", milk.line(4)).orThrow();
    headroom.deduct("bob", milk.line(4)).orThrow();
    assertHas("ann", "2 until Friday, 2 until Sunday");
    assertHas("bob", "1 until Sunday, 3 owed");
    // docs:end
  }

  @Test
  void covering() {
    // docs:start rule-3
    headroom.setFloor("allow backorders", milk, -10).orThrow();
    headroom.deduct("ann", milk.line(2)).orThrow();
    headroom.deduct("bob", milk.line(3)).orThrow();
    headroom.restock("delivery", milk.line(3), friday).orThrow();
    assertHas("ann", "2 until Friday");
    assertHas("bob", "1 until Friday, 2 owed");
    headroom.cancel("ann").orThrow();
    assertHas("bob", "3 until Friday");
    // docs:end
  }

  @Test
  void givingBack() {
    // docs:start rule-4
    headroom.restock("first", milk.line(2), friday).orThrow();
    headroom.restock("second", milk.line(2), sunday).orThrow();
    headroom.charge("ann", milk.line(5)).orThrow();
    assertHas("ann", "2 until Friday, 2 until Sunday, 1 owed");
    headroom.refund("return", "ann", milk.line(2)).orThrow();
    assertHas("ann", "2 until Friday, 1 until Sunday");
    waitUntil(friday);
    headroom.cancel("ann").orThrow();
    assertFree(milk, "2 until Sunday"); // Friday's 2 are gone
    // docs:end
  }

  @Test
  void losses() {
    // docs:start rule-5
    headroom.restock("delivery", milk.line(10), friday).orThrow();
    headroom.reserve("ann", week, milk.line(4)).orThrow();
    headroom.reserve("bob", week, milk.line(4)).orThrow();
    headroom.writeOff("dropped", milk.line(5)).orThrow(); // the 2 free ones, and 3 of Bob's
    assertHas("ann", "4 until Friday");
    assertHas("bob", "1 until Friday, 3 owed");
    assertOnHand(milk, 5);
    assertRejected(INSUFFICIENT, headroom.writeOff("too many", milk.line(6)));
    // docs:end
  }

  @Test
  void surpluses() {
    // docs:start rule-6
    headroom.restock("delivery", milk.line(10), friday).orThrow();
    headroom.recount("typo", headroom.level(milk).counted(1)).orThrow();
    headroom.recount("correction", headroom.level(milk).counted(10)).orThrow();
    assertFree(milk, "10 until Friday");
    // docs:end
  }

  @Test
  void counts() {
    // docs:start rule-7
    headroom.restock("delivery", milk.line(20)).orThrow();
    waitUntil(friday);
    headroom.deduct("sale", milk.line(3)).orThrow();

    StockLevel onMonday = headroom.level(milk, monday);
    StockLevel onTuesday = headroom.level(milk, tuesday);
    StockLevel onWednesday = headroom.level(milk, wednesday);
    headroom.recount("monday", onMonday.counted(18)).orThrow();
    headroom.recount("wednesday", onWednesday.counted(15)).orThrow();
    assertRejected(STALE_LEVEL, headroom.recount("tuesday", onTuesday.counted(17)));
    assertOnHand(milk, 12); // Wednesday's 15, less Friday's sale
    // docs:end
  }

  @Test
  void transfers() {
    // docs:start rule-8
    headroom.restock("first", milk.lot("B17").line(3), friday).orThrow();
    headroom.restock("second", milk.lot("B18").line(3), sunday).orThrow();
    headroom.transfer("truck", milk.line(4), farMilk).orThrow();
    assertFree(farMilk, "3 B17 until Friday, 1 B18 until Sunday");

    headroom.reserve("cart", week, farMilk.line(1)).orThrow();
    assertRejected(INSUFFICIENT, headroom.cancel("truck"));
    headroom.release("cart").orThrow();
    headroom.cancel("truck").orThrow();
    assertFree(milk, "3 B17 until Friday, 3 B18 until Sunday");
    // docs:end
  }

  @Test
  void lateCounts() {
    // docs:start late-count
    headroom.restock("first", milk.line(5), friday).orThrow();
    headroom.restock("second", milk.line(5), sunday).orThrow();
    StockLevel counting = headroom.level(milk);
    headroom.deduct("ann", milk.line(5)).orThrow(); // recorded as Friday's 5
    headroom.recount("count", counting.counted(8)).orThrow(); // Friday's lot had only 3
    assertFree(milk, "3 until Sunday");
    headroom.cancel("ann").orThrow();
    assertFree(milk, "3 until Friday, 5 until Sunday");
    // docs:end
  }

  @Test
  void cancelledDeliveries() {
    // docs:start cancel-sold
    headroom.restock("good", milk.line(10), sunday).orThrow();
    headroom.restock("never came", milk.line(3), friday).orThrow();
    headroom.deduct("ann", milk.line(3)).orThrow(); // recorded as Friday's 3
    headroom.cancel("never came").orThrow();
    assertFree(milk, "7 until Sunday");
    headroom.cancel("ann").orThrow();
    assertFree(milk, "10 until Sunday");
    // docs:end
  }

  @Test
  void draws() {
    // docs:start rule-9
    headroom.setFloor("allow backorders", milk, -5).orThrow();
    headroom.restock("delivery", List.of(milk.line(1), farMilk.line(3))).orThrow();
    headroom.deduct("ann", Draw.of(6).from(milk, farMilk)).orThrow();
    assertOnHand(farMilk, 0);
    assertOnHand(milk, -2); // 1 taken, and 2 owed
    // docs:end
  }

  @Test
  void allocations() {
    // docs:start allocations
    headroom.restock("delivery", milk.line(10)).orThrow();
    headroom.reserve("ann", Duration.ofMinutes(15), milk.line(4)).orThrow();
    headroom.allocate("ann").orThrow(); // paid
    waitUntil(friday);
    headroom.recount("shelf", headroom.level(milk).counted(10)).orThrow();
    assertAvailable(milk, 6);
    headroom.capture("parcel", "ann", milk.line(4)).orThrow(); // shipped
    assertOnHand(milk, 6);
    // docs:end
    assertThat(headroom.request("ann").orElseThrow().state()).isEqualTo(RequestState.CONFIRMED);
  }

  @Test
  void pauses() {
    // docs:start pauses
    headroom.restock("first", milk.lot("B17").line(3), friday).orThrow();
    headroom.restock("second", milk.lot("B18").line(3), sunday).orThrow();
    headroom.pause("suspect", milk.lot("B17")).orThrow();
    headroom.deduct("ann", milk.line(1)).orThrow();
    assertHas("ann", "1 B18 until Sunday");
    assertRejected(PAUSED, headroom.deduct("bob", milk.lot("B17").line(1)));
    assertOnHand(milk, 5);
    assertAvailable(milk, 2);
    // docs:end
  }

  @Test
  void namedLots() {
    // docs:start named-lots
    Counter batch = milk.lot("B17");
    headroom.restock("delivery-7", batch.line(10), friday).orThrow();
    headroom.deduct("order-1", milk.line(3)).orThrow(); // any lot will do; it gets B17
    headroom.deduct("order-2", batch.line(2)).orThrow(); // this lot or nothing
    List<Claim> buyers = headroom.claims(batch, "", 100); // order-1 has 3, and order-2 has 2
    // docs:end
    assertThat(buyers)
        .extracting(claim -> claim.requestId() + " has " + claim.amount())
        .containsExactly("order-1 has 3", "order-2 has 2");
  }

  private void waitUntil(Instant time) {
    now.set(time);
  }

  private void assertOnHand(Counter item, long amount) {
    assertThat(headroom.level(item).onHand()).isEqualTo(BigDecimal.valueOf(amount));
  }

  private void assertAvailable(Counter item, long amount) {
    assertThat(headroom.balance(item).available()).isEqualTo(BigDecimal.valueOf(amount));
  }

  private void assertFree(Counter item, String lots) {
    assertThat(
            headroom.lots(item).stream()
                .map(lot -> describe(lot.left(), lot.name(), lot.expiresAt()))
                .collect(Collectors.joining(", ")))
        .isEqualTo(lots);
  }

  private void assertHas(String requestId, String units) {
    Claim claim = headroom.request(requestId).orElseThrow().claims().get(0);
    Stream<String> lots =
        claim.lots().stream()
            .map(lot -> describe(lot.amount(), lot.lotName(), lot.expiresAt().orElseThrow()));
    Stream<String> owed =
        Stream.of(claim.owed()).filter(amount -> amount.signum() > 0).map(n -> n + " owed");
    assertThat(Stream.concat(lots, owed).collect(Collectors.joining(", "))).isEqualTo(units);
  }

  private static void assertRejected(Reason reason, Outcome outcome) {
    assertThat(outcome)
        .isInstanceOfSatisfying(
            Outcome.Rejected.class, no -> assertThat(no.reason()).isEqualTo(reason));
  }

  private static String describe(BigDecimal amount, Optional<String> name, Instant deadline) {
    String day =
        deadline.atZone(ZoneOffset.UTC).getDayOfWeek().getDisplayName(TextStyle.FULL, Locale.US);
    return amount + name.map(lot -> " " + lot).orElse("") + " until " + day;
  }
}
