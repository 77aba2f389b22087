package dev.headroom.spi;

import static java.math.BigDecimal.ZERO;

import dev.headroom.internal.Micros;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one hold has of one counter. Whoever deletes an open row decides the fate of that amount. A
 * closed row only tells until when it was held, since a confirm writes no history. The first five
 * components are its identity.
 *
 * @param counter what is held
 * @param closedAt {@link #OPEN}, or when it was kept or cancelled, in epoch microseconds
 * @param expiresAt the deadline; never, once it is closed
 * @param request the hold, or the capture that closed this much of it
 * @param lapsesAt when its lot expires, or it leaves a rolling window; else never. For a named lot
 *     or a debt, a key that is past every time
 * @param amount how much
 * @param first whether this is an open hold's first row, by which holds are counted
 * @param placedAt when the hold was reserved, by which a loss finds the newest; 0 if not known
 * @param placedPage the position of that in the counter's history, for holds of one instant. A
 *     closed row without a {@code placedAt} has the position at which it was closed, or 0
 */
public record HoldRow(
    CounterId counter,
    long closedAt,
    long expiresAt,
    RequestId request,
    long lapsesAt,
    BigDecimal amount,
    boolean first,
    long placedAt,
    long placedPage) {
  /** A row whose age does not matter. */
  public HoldRow(
      CounterId counter,
      long closedAt,
      long expiresAt,
      RequestId request,
      long lapsesAt,
      BigDecimal amount,
      boolean first) {
    this(counter, closedAt, expiresAt, request, lapsesAt, amount, first, 0, 0);
  }

  /** The {@code closedAt} of an open row. */
  public static final long OPEN = Micros.NEVER;

  /**
   * The {@code lapsesAt} of a migrated row that was closed at some unknown time up to its {@code
   * closedAt}.
   */
  public static final long UNTIMED = -1;

  /** The order of the primary key. */
  public static final Comparator<HoldRow> ORDER =
      Comparator.comparing(HoldRow::counter)
          .thenComparingLong(HoldRow::closedAt)
          .thenComparingLong(HoldRow::expiresAt)
          .thenComparing(HoldRow::request)
          .thenComparingLong(HoldRow::lapsesAt);

  /** Returns a row that stands before all of the counter's open holds with this deadline. */
  public static HoldRow before(CounterId counter, long expiresAt) {
    return new HoldRow(
        counter, OPEN, expiresAt, new RequestId(counter.tenant(), ""), 0, ZERO, false);
  }

  /** Returns a row that stands before all of the counter's, closed ones too. */
  public static HoldRow beforeAll(CounterId counter) {
    return closed(counter, Long.MIN_VALUE, new RequestId(counter.tenant(), ""), ZERO);
  }

  /** Returns the row of an amount that was held until this time. */
  public static HoldRow closed(
      CounterId counter, long closedAt, RequestId request, BigDecimal amount) {
    return new HoldRow(counter, closedAt, Micros.NEVER, request, Micros.NEVER, amount, false);
  }

  /** Returns the same hold's row for another lot or amount. */
  public HoldRow of(long lapsesAt, BigDecimal amount, boolean first) {
    return new HoldRow(
        counter, closedAt, expiresAt, request, lapsesAt, amount, first, placedAt, placedPage);
  }

  /** Which rows a read sums, at a given time. */
  public enum Which {
    /** The open ones whose deadline has come. */
    DUE,
    /** All open ones but allocations, whose sum is in their counter's row. */
    OPEN,
    /** All open ones, and those that were closed after that time. */
    OPEN_THEN
  }

  /**
   * The sums of a counter's rows that lapse at one time.
   *
   * @param lapsesAt that time
   * @param due of those at or past their deadline
   * @param open of the others
   */
  public record Sum(long lapsesAt, BigDecimal due, BigDecimal open) {
    /** Sums the rows at a given time. */
    public static List<Sum> of(List<HoldRow> rows, long now) {
      Map<Long, Sum> sums = new TreeMap<>();
      for (HoldRow row : rows) {
        boolean due = row.expiresAt <= now;
        sums.merge(
            row.lapsesAt,
            new Sum(row.lapsesAt, due ? row.amount : ZERO, due ? ZERO : row.amount),
            (a, b) -> new Sum(a.lapsesAt, a.due.add(b.due), a.open.add(b.open)));
      }
      return List.copyOf(sums.values());
    }
  }
}
