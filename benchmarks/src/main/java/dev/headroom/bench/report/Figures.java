package dev.headroom.bench.report;

import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Row;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Prints numbers with no more digits than a run can support. */
public final class Figures {
  private Figures() {}

  /** Keeps three digits, or four just under 100, where a percentage would round up to all. */
  public static String of(double value) {
    if (!Double.isFinite(value)) {
      return "n/a";
    }
    int digits = value > 99 && value < 100 ? 4 : 3;
    BigDecimal rounded =
        BigDecimal.valueOf(value).round(new MathContext(digits)).stripTrailingZeros();
    return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
  }

  static String spread(Row row, Metric metric) {
    return of(row.min(metric)) + " to " + of(row.max(metric));
  }
}
