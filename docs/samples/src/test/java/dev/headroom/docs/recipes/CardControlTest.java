package dev.headroom.docs.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Reason;
import java.math.BigDecimal;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class CardControlTest extends Recipe {
  private static final Counter DAY = CardControl.DAILY.counter("card-5");
  private static final Counter MONTH = CardControl.MONTHLY.counter("card-5");
  private static final Counter IN_24_HOURS = CardControl.IN_24_HOURS.counter("card-5");

  private final CardControl card = new CardControl(headroom, "card-5");

  @Test
  void aCardIsHeldToEveryAmount() {
    card.authorise("pay-1", n(500)).orThrow();
    assertShortOf(DAY, card.authorise("pay-2", new BigDecimal("0.01")));
    pass(Duration.ofHours(13));
    assertShortOf(IN_24_HOURS, card.authorise("pay-3", n(101)));
    pass(Duration.ofHours(12));
    card.authorise("pay-4", n(500)).orThrow();
    pass(Duration.ofDays(2));
    assertShortOf(MONTH, card.authorise("pay-5", n(201)));
    assertAvailable(DAY, 500);
  }

  @Test
  void finishedPaymentsCountForAnHour() {
    for (int i = 0; i < 5; i++) {
      card.authorise("pay-" + i, n(10)).orThrow();
      card.capture("capture-" + i, "pay-" + i, n(8)).orThrow();
      card.finish("pay-" + i).orThrow();
    }
    assertShortOf(CardControl.PAYMENTS.counter("card-5"), card.authorise("sixth", n(1)));
    pass(Duration.ofMinutes(61));
    card.authorise("later", n(1)).orThrow();
    assertAvailable(DAY, 459);
  }

  @Test
  void everyStepAppliesOnceAndToTheDayOfTheAuthorisation() {
    card.authorise("pay", n(100)).orThrow();
    pass(Duration.ofDays(2));
    for (int delivery = 0; delivery < 2; delivery++) {
      card.raise("raise", "pay", n(50)).orThrow();
      card.capture("first", "pay", n(80)).orThrow();
      card.capture("second", "pay", n(40)).orThrow();
      assertRejected(Reason.EXCEEDS_ORIGINAL, card.capture("third", "pay", n(31)));
      card.finish("pay").orThrow();
    }
    assertAvailable(DAY, 500);
    assertAvailable(MONTH, 1_080);

    pass(Duration.ofDays(40));
    card.refund("refund", "pay", n(30)).orThrow();
    assertRejected(Reason.EXCEEDS_ORIGINAL, card.refund("too much", "pay", n(91)));
    assertThat(headroom.balance(DAY, START).used()).isEqualTo(n(90));
    assertAvailable(MONTH, 1_200);
  }

  @Test
  void aFrozenCardStaysSoButCanBeCapturedAndRefunded() {
    card.authorise("pay", n(100)).orThrow();
    card.freeze("freeze").orThrow();
    pass(Duration.ofDays(3));

    assertShortOf(IN_24_HOURS, card.authorise("next", n(1)));
    assertShortOf(IN_24_HOURS, card.raise("raise", "pay", n(1)));
    card.capture("capture", "pay", n(100)).orThrow();
    card.refund("refund", "pay", n(100)).orThrow();
    headroom.clearLimit("thaw", IN_24_HOURS).orThrow();
    card.authorise("after", n(1)).orThrow();
  }
}
