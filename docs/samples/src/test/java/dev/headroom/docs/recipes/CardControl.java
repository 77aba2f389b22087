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

record CardControl(Headroom headroom) {
  static final ZoneId ZONE = ZoneId.of("Europe/London");
  static final Limit DAILY = Limit.named("card-day").per(Window.day(ZONE)).of(500);
  static final Limit MONTHLY = Limit.named("card-month").per(Window.month(ZONE)).of(1_200);

  Outcome authorise(String paymentId, String card, BigDecimal amount) {
    return headroom.reserve(paymentId, Duration.ofDays(7), lines(card, amount));
  }

  Outcome capture(String paymentId, String card, BigDecimal amount) {
    return headroom.confirm(paymentId, lines(card, amount));
  }

  Outcome refund(String refundId, String paymentId, String card, BigDecimal amount) {
    return headroom.refund(refundId, paymentId, lines(card, amount));
  }

  private static List<Line> lines(String card, BigDecimal amount) {
    return List.of(DAILY.counter(card).line(amount), MONTHLY.counter(card).line(amount));
  }
}
