package dev.headroom.internal.model;

import dev.headroom.Counter;
import dev.headroom.Window;
import dev.headroom.internal.Micros;
import dev.headroom.spi.CounterId;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One line of a call.
 *
 * @param counter as the caller named it
 * @param id its row; only a series when the line refers to an earlier request, whose window applies
 * @param amount the line's amount
 * @param period the window that the line is placed in, if any
 */
public record Item(
    DefinedCounter counter, CounterId id, BigDecimal amount, @Nullable Period period) {
  /** Returns this line, whose id is a series, in the window that contains the instant. */
  public Item at(Instant time) {
    Window window = counter.definition().window();
    if (window == null) {
      return this;
    }
    Period placed = Period.of(window, time);
    return new Item(counter, id.inWindow(placed.label(), window.zone().getId()), amount, placed);
  }

  /** Returns the counter that a limit function is asked about. */
  public Counter inItsWindow() {
    return period == null ? counter : counter.in(new Window.Span(period.start(), period.end()));
  }

  public long startsAt() {
    return period == null ? Micros.NEVER : Micros.of(period.start());
  }

  public long resetsAt() {
    return period == null ? Micros.NEVER : Micros.of(period.end());
  }

  public Charge charge() {
    return new Charge(id, amount);
  }
}
