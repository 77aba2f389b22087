package dev.headroom;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.Durations;
import dev.headroom.internal.Micros;
import dev.headroom.internal.Texts;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Definition;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A family of counters that may each be used up to an amount, for ever or per window. Each request
 * meets the amount that its source gives at the time, unless {@link Writes#setLimit} overrides it.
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

  /** Returns the counter of one subject. The key is 1 to 255 UTF-8 bytes, compared exactly. */
  @Override
  public Counter counter(String key) {
    return new DefinedCounter(definition, key);
  }

  /**
   * Returns this limit with its function's answers used for so long: 1 ms to 366 days. Default: 1
   * minute.
   */
  @CheckReturnValue
  public Limit refreshedEvery(Duration period) {
    Durations.within("refreshedEvery", period, Duration.ofMillis(1), Duration.ofDays(366));
    return new Limit(definition.refreshed(Micros.of(period)));
  }

  /**
   * Returns this limit with the amount from a function or from {@link Counter#withLimit} kept, once
   * a window has been used, until that window ends.
   */
  @CheckReturnValue
  public Limit fixedPerWindow() {
    if (definition.rollingLength().isPresent()) {
      throw new IllegalArgumentException(
          "fixedPerWindow needs a window that ends, not a rolling one");
    }
    return new Limit(definition.refreshed(Micros.NEVER));
  }

  @Override
  public String toString() {
    Window window = definition.window();
    return "Limit[" + name() + (window == null ? "" : " per " + window.unit()) + "]";
  }

  /** A limit that still lacks its amount. */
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
     * An amount for each key and {@link Counter#window() window}, asked for again after {@link
     * #refreshedEvery}. For a window's first amount the function runs on the calling thread of a
     * blocking call; if it throws, that call throws and records nothing. Refreshes run on another
     * thread; if one throws or hangs, the last known amount stays in force.
     *
     * @param limitOf returns a {@code BigDecimal}, {@code BigInteger}, {@code Long} or {@code
     *     Integer}
     */
    public Limit of(Function<? super Counter, ? extends Number> limitOf) {
      return from(new Definition.Lookup(requireNonNull(limitOf, "limitOf")));
    }

    /** No amount of its own: a counter's first use in a window needs {@link Counter#withLimit}. */
    public Limit ofGivenAmounts() {
      return from(Definition.Implied.STORED);
    }

    private Limit from(Definition.Amount amount) {
      return new Limit(new Definition(name, window, amount, Definition.DEFAULT_REFRESH));
    }
  }
}
