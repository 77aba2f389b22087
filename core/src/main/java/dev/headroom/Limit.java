package dev.headroom;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.Durations;
import dev.headroom.internal.Micros;
import dev.headroom.internal.Texts;
import dev.headroom.internal.model.Calendars;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Definition;
import dev.headroom.internal.model.Refill;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A family of counters that each start with an amount available. What a key has used does not come
 * back with time, unless the limit has a {@link Window} or {@linkplain #refilling(BigDecimal,
 * Duration) refills}.
 *
 * <p>The amount comes from a constant, a function or {@link Counter#withLimit}. Each request is
 * checked against the amount at that time, so the amount can change within a window. {@link
 * Writes#setLimit} overrides it for one key.
 */
public final class Limit implements CounterFamily {
  private final Definition definition;

  private Limit(Definition definition) {
    this.definition = definition;
  }

  /** Starts a definition. The name is 1 to 255 UTF-8 bytes. */
  public static Builder named(String name) {
    return new Builder(Texts.checked("name", name), null);
  }

  /** Returns the name that its counters share. */
  @Override
  public String name() {
    return definition.name();
  }

  /**
   * Returns the counter of one key, such as a customer's id. The key is 1 to 255 UTF-8 bytes,
   * compared exactly.
   */
  @Override
  public Counter counter(String key) {
    return new DefinedCounter(definition, key);
  }

  /**
   * Returns a limit that caches each result of its function for this long: 1 ms to 366 days.
   * Default: 1 minute.
   */
  @CheckReturnValue
  public Limit refreshedEvery(Duration period) {
    Durations.within("refreshedEvery", period, Duration.ofMillis(1), Duration.ofDays(366));
    return new Limit(definition.refreshed(Micros.of(period)));
  }

  /**
   * Returns a limit whose amount does not change within a window. The amount that the function or
   * {@link Counter#withLimit} gave at a window's first use stays until that window ends.
   *
   * @throws IllegalArgumentException for a rolling or a refilling limit
   */
  @CheckReturnValue
  public Limit fixedPerWindow() {
    if (definition.interval() != null) {
      throw new IllegalArgumentException(
          "fixedPerWindow needs a window that ends, not a rolling one or a refill");
    }
    return new Limit(definition.refreshed(Micros.NEVER));
  }

  /** As {@link #refilling(BigDecimal, Duration)}. */
  @CheckReturnValue
  public Limit refilling(long gain, Duration period) {
    return refilling(BigDecimal.valueOf(gain), period);
  }

  /**
   * Returns this limit as a token bucket. Each key steadily gains {@code gain} in each {@code
   * period}, up to the limit's amount. The period is 1 microsecond to 3,650 days. A limit of the
   * same name with another period has separate counters.
   */
  @CheckReturnValue
  public Limit refilling(BigDecimal gain, Duration period) {
    Durations.wholeMicros("period", period, Duration.ofNanos(1_000), Duration.ofDays(3_650));
    return refilling(gain, period.toString(), null);
  }

  /** As {@link #refilling(BigDecimal, Window)}. */
  @CheckReturnValue
  public Limit refilling(long gain, Window window) {
    return refilling(BigDecimal.valueOf(gain), window);
  }

  /**
   * Returns this limit as an allowance whose unused part rolls over. Each key gains {@code gain} at
   * the start of each calendar window, up to the limit's amount. A limit of the same name whose
   * window has another unit, multiple or anchor has separate counters.
   */
  @CheckReturnValue
  public Limit refilling(BigDecimal gain, Window window) {
    if (requireNonNull(window, "window").length().isPresent()) {
      throw new IllegalArgumentException(
          "refilling needs a calendar window, not a rolling one; for a steady refill, pass the Duration");
    }
    return refilling(gain, Calendars.kindOf(window), Calendars.textOf(window));
  }

  private Limit refilling(BigDecimal gain, String every, @Nullable String zone) {
    if (definition.window() != null
        || definition.refill() != null
        || definition.isFixedPerWindow()) {
      throw new IllegalArgumentException(
          "refilling cannot be combined with per, fixedPerWindow or another refilling: " + this);
    }
    if (requireNonNull(gain, "gain").signum() <= 0) {
      throw new IllegalArgumentException("The gain of a refill must be more than 0");
    }
    return new Limit(
        definition.refilled(new Refill(every, zone, Amounts.checked("gain", gain), null)));
  }

  /** As {@link #startingWith(BigDecimal)}. */
  @CheckReturnValue
  public Limit startingWith(long start) {
    return startingWith(BigDecimal.valueOf(start));
  }

  /**
   * Returns this refilling limit with another starting amount. A key has {@code start} available at
   * its first write, and gains from then on. Default: the limit's whole amount. If a function or
   * {@code withLimit} gives a key an amount below {@code start}, that key starts full.
   */
  @CheckReturnValue
  public Limit startingWith(BigDecimal start) {
    Refill refill = definition.refill();
    if (refill == null) {
      throw new IllegalArgumentException("startingWith must follow refilling: " + this);
    }
    BigDecimal checked = Amounts.checked("start", start);
    if (definition.amount() instanceof Definition.Constant amount
        && checked.compareTo(amount.limit()) > 0) {
      throw new IllegalArgumentException(
          "startingWith must be at most the limit's amount of %s, not %s"
              .formatted(amount.limit().toPlainString(), checked.toPlainString()));
    }
    return new Limit(
        definition.refilled(new Refill(refill.every(), refill.zone(), refill.gain(), checked)));
  }

  @Override
  public String toString() {
    return "Limit[" + name() + definition.describeWindow() + "]";
  }

  /** A limit whose amount has not been given yet. */
  public static final class Builder {
    private final String name;
    private final @Nullable Window window;

    private Builder(String name, @Nullable Window window) {
      this.name = name;
      this.window = window;
    }

    /** Makes the limit start again with each window. Without this it never resets. */
    public Builder per(Window window) {
      return new Builder(name, requireNonNull(window, "window"));
    }

    /** The same amount for every key. */
    public Limit of(long limit) {
      return of(BigDecimal.valueOf(limit));
    }

    /** The same amount for every key. */
    public Limit of(BigDecimal limit) {
      return from(new Definition.Constant(Amounts.checked("limit", limit)));
    }

    /**
     * A function gives the amount for each key and {@linkplain Counter#window() window}. Its result
     * is cached, and refreshed after {@link #refreshedEvery}.
     *
     * <p>For a window's first amount, a blocking call runs the function on the calling thread. If
     * the function throws, so does the call, and nothing is recorded. A refresh runs on another
     * thread. If that throws or hangs, the last known amount stays in force.
     *
     * @param limitOf returns a {@code BigDecimal}, {@code BigInteger}, {@code Long} or {@code
     *     Integer}
     */
    public Limit of(Function<? super Counter, ? extends Number> limitOf) {
      return from(new Definition.Lookup(requireNonNull(limitOf, "limitOf")));
    }

    /**
     * The caller gives the amounts, with {@link Counter#withLimit}. A counter's first use in each
     * window must give one. Later calls may leave it out, and then use the stored amount.
     */
    public Limit ofGivenAmounts() {
      return from(Definition.Implied.STORED);
    }

    private Limit from(Definition.Amount amount) {
      return new Limit(new Definition(name, window, amount, Definition.DEFAULT_REFRESH, null));
    }
  }
}
