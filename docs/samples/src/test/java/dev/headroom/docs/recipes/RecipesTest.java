package dev.headroom.docs.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Shortfall;
import dev.headroom.StoreHeadroom;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RecipesTest {
  private static final Instant START = Instant.parse("2027-02-01T12:00:00Z");
  private static final Counter DAY = CardControl.DAILY.counter("card-5");
  private static final Counter MONTH = CardControl.MONTHLY.counter("card-5");
  private static final Counter SHOES = Cart.WAREHOUSE.counter("shoes");
  private static final Counter SOCKS = Cart.WAREHOUSE.counter("socks");

  private final AtomicReference<Instant> now = new AtomicReference<>(START);
  private final Clock clock = ((InstantSource) now::get).withZone(ZoneOffset.UTC);
  private final StoreHeadroom headroom = Headroom.inMemory(clock);
  private final CardControl cards = new CardControl(headroom);
  private final Cart cart = new Cart(headroom, "cart-1");
  private final TokenBudget budget = new TokenBudget(headroom, "search");

  @AfterEach
  void close() {
    headroom.close();
  }

  @Test
  void aCardIsHeldToBothLimits() {
    cards.authorise("pay-1", "card-5", BigDecimal.valueOf(500)).orThrow();
    assertShortOf(DAY, cards.authorise("pay-2", "card-5", new BigDecimal("0.01")));
    pass(Duration.ofDays(1));
    cards.authorise("pay-3", "card-5", BigDecimal.valueOf(500)).orThrow();
    pass(Duration.ofDays(1));

    assertShortOf(MONTH, cards.authorise("pay-4", "card-5", BigDecimal.valueOf(201)));

    assertAvailable(DAY, 500);
    assertAvailable(MONTH, 200);
  }

  @Test
  void captureAndRefundGoToTheDayOfTheAuthorisation() {
    cards.authorise("pay-1", "card-5", BigDecimal.valueOf(100)).orThrow();
    pass(Duration.ofDays(2));

    assertRejected(
        Reason.EXCEEDS_ORIGINAL, cards.capture("pay-1", "card-5", BigDecimal.valueOf(101)));
    cards.capture("pay-1", "card-5", BigDecimal.valueOf(80)).orThrow();
    cards.refund("refund-1", "pay-1", "card-5", BigDecimal.valueOf(30)).orThrow();
    assertThat(cards.refund("refund-1", "pay-1", "card-5", BigDecimal.valueOf(30)).replayed())
        .isTrue();
    assertRejected(
        Reason.EXCEEDS_ORIGINAL,
        cards.refund("refund-2", "pay-1", "card-5", BigDecimal.valueOf(51)));

    assertThat(headroom.balance(DAY, START).used()).isEqualTo(BigDecimal.valueOf(50));
    assertAvailable(DAY, 500);
    assertAvailable(MONTH, 1_150);
  }

  @Test
  void aCartChangesWhollyOrNotAtAll() {
    fillCart();
    pass(Duration.ofMinutes(10));
    cart.change(1, Map.of("shoes", 1, "socks", 3)).orThrow();
    pass(Duration.ofMinutes(10));

    assertShortOf(SOCKS, cart.change(2, Map.of("shoes", 4, "socks", 6)));
    assertAvailable(SHOES, 4);
    assertAvailable(SOCKS, 2);

    cart.change(3, Map.of("socks", 5)).orThrow();
    assertThat(cart.change(1, Map.of("shoes", 1, "socks", 3)).replayed()).isTrue();
    cart.checkOut().orThrow();
    pass(Duration.ofHours(1));
    assertAvailable(SHOES, 5);
    assertAvailable(SOCKS, 0);
  }

  @Test
  void anEmptiedCartCanBeFilledAgainUntilItIsAbandoned() {
    fillCart();
    cart.change(1, Map.of("shoes", 0)).orThrow();
    assertAvailable(SHOES, 5);
    cart.change(2, Map.of("socks", 1)).orThrow();
    assertAvailable(SOCKS, 4);

    cart.abandon().orThrow();

    assertRejected(Reason.RELEASED, cart.checkOut());
    assertAvailable(SOCKS, 5);
  }

  @Test
  void anIdleCartLetsGoButCanStillCheckOut() {
    fillCart();
    pass(Cart.IDLE);
    assertAvailable(SHOES, 5);
    assertRejected(Reason.EXPIRED, cart.change(1, Map.of("shoes", 1)));

    cart.checkOut().orThrow();

    assertAvailable(SHOES, 3);
  }

  @Test
  void aCallThatOverrunsItsEstimateOverdrawsTheBudget() {
    budget.begin("call-1", 9_000).orThrow();
    budget.finish("call-1", 12_000).orThrow();

    assertThat(headroom.balance(budget.counter()).overdrawn()).isEqualTo(BigDecimal.valueOf(2_000));
    assertShortOf(budget.counter(), budget.begin("call-2", 1));
    pass(Duration.ofDays(1));
    assertAvailable(budget.counter(), 10_000);
  }

  @Test
  void aCallIsChargedWhatItSpentEvenAfterItsDeadline() {
    budget.begin("slow", 4_000).orThrow();
    budget.begin("failed", 4_000).orThrow();
    budget.finish("failed", 0).orThrow();
    pass(Duration.ofMinutes(6));

    budget.finish("slow", 1_500).orThrow();

    assertAvailable(budget.counter(), 8_500);
  }

  private void fillCart() {
    headroom.restock("delivery-1", List.of(SHOES.line(5), SOCKS.line(5))).orThrow();
    cart.open(Map.of("shoes", 2)).orThrow();
  }

  private void pass(Duration time) {
    now.set(now.get().plus(time));
  }

  private void assertAvailable(Counter counter, long amount) {
    assertThat(headroom.balance(counter).available()).isEqualTo(BigDecimal.valueOf(amount));
  }

  private static void assertShortOf(Counter counter, Outcome outcome) {
    assertRejected(Reason.INSUFFICIENT, outcome);
    assertThat(((Outcome.Rejected) outcome).shortfalls())
        .extracting(Shortfall::counter)
        .containsExactly(counter);
  }

  private static void assertRejected(Reason reason, Outcome outcome) {
    assertThat(outcome)
        .isInstanceOfSatisfying(
            Outcome.Rejected.class, no -> assertThat(no.reason()).isEqualTo(reason));
  }
}
