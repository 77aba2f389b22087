package dev.headroom.internal.model;

import static java.util.Objects.requireNonNull;

import dev.headroom.Counter;
import dev.headroom.Window;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.Micros;
import dev.headroom.spi.CounterId;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a {@code Stock} or a {@code Limit} says of its counters.
 *
 * @param name the name of either
 * @param window null if it never resets
 * @param amount where the limit comes from
 * @param refreshMicros how long a limit function's result is used; {@link Micros#NEVER} if fixed
 *     per window
 * @param refill null unless it refills; it then has no window
 */
public record Definition(
    String name,
    @Nullable Window window,
    Amount amount,
    long refreshMicros,
    @Nullable Refill refill) {
  public static final long DEFAULT_REFRESH = Micros.of(Duration.ofMinutes(1));

  /** Where a limit comes from. */
  public sealed interface Amount {}

  /** The code gives no amount. */
  public enum Implied implements Amount {
    /** Stock: all that was ever received. */
    RECEIVED,
    /** What {@code withLimit} last gave. */
    STORED,
    /** The counter was read back from the ledger, which does not keep its definition. */
    UNKNOWN
  }

  /** The same for every key. */
  public record Constant(BigDecimal limit) implements Amount {}

  /** The user's function. */
  public record Lookup(Function<? super Counter, ? extends Number> function) implements Amount {
    public BigDecimal limitOf(Counter counter) {
      String field = "the limit function's result";
      Number limit = requireNonNull(function.apply(counter), field);
      if (limit instanceof BigDecimal decimal) {
        return Amounts.checked(field, decimal);
      }
      if (limit instanceof Long || limit instanceof Integer || limit instanceof BigInteger) {
        return Amounts.checked(field, new BigDecimal(limit.toString()));
      }
      throw new IllegalArgumentException(
          field + " must be a BigDecimal, BigInteger, Long or Integer, not " + limit.getClass());
    }
  }

  public static Definition ofStock(String name) {
    return new Definition(name, null, Implied.RECEIVED, DEFAULT_REFRESH, null);
  }

  /** Returns as much of a counter's definition as its id contains. */
  public static Definition of(CounterId id) {
    if (id.isStock()) {
      return ofStock(id.name());
    }
    Window window =
        id.hasWindows()
            ? Calendars.windowOf(id.fullKind(), id.zone())
            : id.isRolling() ? Window.rolling(Duration.parse(id.window())) : null;
    Refill refill = id.isRefilling() ? new Refill(id.window(), null, BigDecimal.ZERO, null) : null;
    return new Definition(id.name(), window, Implied.UNKNOWN, DEFAULT_REFRESH, refill);
  }

  /** Returns the first part of its counters' ids. */
  public String kind() {
    if (window != null) {
      return Calendars.kindOf(window);
    }
    return amount == Implied.RECEIVED
        ? CounterId.STOCK
        : refill == null ? CounterId.LIMIT : CounterId.REFILL;
  }

  /** Returns the last part of their ids, if that is a rolling length or how often they refill. */
  public @Nullable String interval() {
    return refill != null ? refill.every() : rollingLength().map(Duration::toString).orElse(null);
  }

  /** Returns what follows its name in a message. */
  public String describeWindow() {
    if (refill != null) {
      return " refilling every " + refill.every();
    }
    return window == null
        ? ""
        : " per "
            + kind().toUpperCase(Locale.ROOT)
            + rollingLength().map(length -> " " + length).orElse("");
  }

  /** Returns its window, unless it has none or a rolling one. */
  public @Nullable Window calendar() {
    return window == null || window.length().isPresent() ? null : window;
  }

  public Optional<Duration> rollingLength() {
    return window == null ? Optional.empty() : window.length();
  }

  /** Returns whether its window starts on a day that may differ from key to key. */
  public boolean hasBillingDay() {
    return window != null && window.unit() != Window.Unit.WEEK && window.startDay().isPresent();
  }

  public Definition refreshed(long micros) {
    return new Definition(name, window, amount, micros, refill);
  }

  public Definition refilled(Refill by) {
    return new Definition(name, window, amount, refreshMicros, by);
  }

  public boolean isFixedPerWindow() {
    return refreshMicros == Micros.NEVER;
  }
}
