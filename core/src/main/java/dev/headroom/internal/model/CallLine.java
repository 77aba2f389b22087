package dev.headroom.internal.model;

import static java.util.Objects.requireNonNull;

import dev.headroom.Counter;
import dev.headroom.internal.Micros;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One line of a call.
 *
 * @param counter as the caller named it
 * @param id its row. If the line refers to an earlier request, the id has no window, since that
 *     request's window applies
 * @param amount the line's amount
 * @param period the window that the line is placed in, if any
 * @param namedShare how much of the amount came in lines that name this window, if others name none
 * @param lots how much of the amount came in lines that name a lot
 */
public record CallLine(
    DefinedCounter counter,
    CounterId id,
    BigDecimal amount,
    @Nullable Period period,
    @Nullable BigDecimal namedShare,
    Map<String, BigDecimal> lots) {

  public CallLine(
      DefinedCounter counter, CounterId id, BigDecimal amount, @Nullable Period period) {
    this(counter, id, amount, period, null, Map.of());
  }

  /**
   * Places a line that has no window yet: in the window that it names, or else in that of the
   * instant.
   */
  public CallLine at(Instant time) {
    Period placed = counter.period(time);
    return placed == null
        ? this
        : new CallLine(
            counter,
            id.inWindow(
                placed.label(), Calendars.textOf(requireNonNull(counter.definition().window()))),
            amount,
            placed);
  }

  public CallLine of(BigDecimal other) {
    return new CallLine(counter, id, other, period);
  }

  public CallLine naming(Map<String, BigDecimal> others) {
    return new CallLine(counter, id, amount, period, namedShare, others);
  }

  /**
   * Returns the counter as the caller named it, with its lot. Only for a line that is no sum of
   * several.
   */
  public Counter asNamed() {
    String lot = charge().lot();
    return lot == null ? counter : counter.lot(lot);
  }

  /** Adds a line that names this one's window. */
  public CallLine plusNamed(BigDecimal share) {
    return new CallLine(counter, id, amount.add(share), period, share, lots);
  }

  /** Returns the lines as the caller gave them. An earlier request may have them in two windows. */
  public Stream<Charge> asGiven() {
    return namedShare == null
        ? Stream.of(charge())
        : Stream.of(
            charge().of(amount.subtract(namedShare)),
            new Charge(id, namedShare, true, List.of(), 0));
  }

  /** Returns whether any of it is bound to this window, however late it is sent. */
  public boolean namesItsWindow() {
    return counter.namesWindow() || namedShare != null;
  }

  /** Returns the counter that is passed to a limit function. */
  public Counter inItsWindow() {
    return period == null ? counter : counter.in(period.span());
  }

  public boolean canGoToALaterWindow() {
    return period != null && !namesItsWindow();
  }

  public long startsAt() {
    return period == null ? Micros.NEVER : Micros.of(period.start());
  }

  public long resetsAt() {
    return period == null ? Micros.NEVER : Micros.of(period.end());
  }

  /**
   * Returns whether its window was used and is over, so that its limit no longer follows its limit
   * source.
   */
  public boolean keepsItsLimit(CounterRow row, long now) {
    return row.version() > 0
        && resetsAt() <= now
        && !(counter.namesWindow() && counter.given() != null);
  }

  /** Throws if it names a window that retention has removed, whose usage is no longer known. */
  public void requireKept(CounterRow row, @Nullable Duration retention, long now) {
    if (counter.namesWindow()
        && retention != null
        && row.version() == 0
        && resetsAt() < now - Micros.of(retention)) {
      throw new IllegalArgumentException(
          counter
              + " ended more than the retention of "
              + retention
              + " ago, so its usage is no longer known");
    }
  }

  public Charge charge() {
    return new Charge(id, amount, counter.namesWindow(), List.of(), 0, lots);
  }
}
