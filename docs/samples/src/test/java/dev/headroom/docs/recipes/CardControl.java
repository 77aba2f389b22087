package dev.headroom.docs.recipes;

import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.Outcome;
import dev.headroom.Window;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;

record CardControl(Headroom headroom, String card) {
  static final ZoneId ZONE = ZoneId.of("Europe/London");
  static final Limit DAILY = Limit.named("card-day").per(Window.day(ZONE)).of(500);
  static final Limit MONTHLY = Limit.named("card-month").per(Window.month(ZONE)).of(1_200);
  static final Limit IN_24_HOURS =
      Limit.named("card-24h").per(Window.rolling(Duration.ofHours(24))).of(600);
  static final Limit PAYMENTS =
      Limit.named("card-payments").per(Window.rolling(Duration.ofHours(1))).of(5);

  Outcome authorise(String paymentId, BigDecimal amount) {
    return headroom.reserve(paymentId, Duration.ofDays(7), lines(amount, 1));
  }

  Outcome raise(String raiseId, String paymentId, BigDecimal more) {
    return headroom.increase(raiseId, paymentId, lines(more, 0));
  }

  Outcome capture(String captureId, String paymentId, BigDecimal amount) {
    return headroom.capture(captureId, paymentId, lines(amount, 0));
  }

  /** Gives back what was not captured. The payment still counts as one. */
  Outcome finish(String paymentId) {
    return headroom.confirm(paymentId, lines(BigDecimal.ZERO, 1));
  }

  Outcome refund(String refundId, String paymentId, BigDecimal amount) {
    return headroom.refund(refundId, paymentId, lines(amount, 0));
  }

  Outcome freeze(String freezeId) {
    return headroom.setLimit(freezeId, IN_24_HOURS.counter(card), 0);
  }

  private List<Line> lines(BigDecimal amount, long payments) {
    return List.of(
        DAILY.counter(card).line(amount),
        MONTHLY.counter(card).line(amount),
        IN_24_HOURS.counter(card).line(amount),
        PAYMENTS.counter(card).line(payments));
  }
}
