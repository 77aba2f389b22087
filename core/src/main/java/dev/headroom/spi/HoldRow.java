package dev.headroom.spi;

import static java.math.BigDecimal.ZERO;

import java.math.BigDecimal;
import java.util.Comparator;

/**
 * What one open hold has of one counter. Whoever deletes the row decides the fate of that amount.
 *
 * @param counter what is held
 * @param expiresAt the deadline, in epoch microseconds
 * @param request the hold; with the two above, the row's identity
 * @param amount how much
 * @param first whether this is the hold's first row, by which holds are counted
 */
public record HoldRow(
    CounterId counter, long expiresAt, RequestId request, BigDecimal amount, boolean first) {
  /** The order of the primary key. */
  public static final Comparator<HoldRow> ORDER =
      Comparator.comparing(HoldRow::counter)
          .thenComparingLong(HoldRow::expiresAt)
          .thenComparing(HoldRow::request);

  /** Returns a row that stands before all of the counter's holds with this deadline. */
  public static HoldRow before(CounterId counter, long expiresAt) {
    return new HoldRow(counter, expiresAt, new RequestId(counter.tenant(), ""), ZERO, false);
  }
}
