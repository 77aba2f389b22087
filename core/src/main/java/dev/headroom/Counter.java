package dev.headroom;

import dev.headroom.internal.Amounts;
import dev.headroom.internal.Texts;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One item of a {@link Stock}, or one subject of a {@link Limit}. Counters are equal when their
 * kind, name, key and window unit are.
 */
public final class Counter {
  private final String name;
  private final String key;
  private final @Nullable Window window;
  private final LimitSource source;

  Counter(String name, String key, @Nullable Window window, LimitSource source) {
    this.name = name;
    this.key = Texts.checked("key", key);
    this.window = window;
    this.source = source;
  }

  /**
   * Returns a limit's counter as the ledger knows it, without its amount and zone. It equals the
   * counter from the {@link Limit}, and can name a line to refund, confirm or settle. Other calls
   * refuse it.
   */
  public static Counter recorded(String name, String key, Window.@Nullable Unit unit) {
    Window window = unit == null ? null : new Window(unit, ZoneOffset.UTC);
    return new Counter(Texts.checked("name", name), key, window, LimitSource.Implied.UNKNOWN);
  }

  /** Returns the name of the stock or the limit. */
  public String name() {
    return name;
  }

  public String key() {
    return key;
  }

  public boolean isStock() {
    return source == LimitSource.Implied.RECEIVED;
  }

  public Optional<Window> window() {
    return Optional.ofNullable(window);
  }

  public LimitSource limitSource() {
    return source;
  }

  public Line line(long amount) {
    return line(BigDecimal.valueOf(amount));
  }

  public Line line(BigDecimal amount) {
    return new Line(this, amount);
  }

  /** Returns this counter with a limit that you fetched, fixed at the first use in a window. */
  public Counter withLimit(long limit) {
    return withLimit(BigDecimal.valueOf(limit));
  }

  /** Returns this counter with a limit that you fetched, fixed at the first use in a window. */
  public Counter withLimit(BigDecimal limit) {
    if (source instanceof LimitSource.Implied) {
      throw new IllegalArgumentException("withLimit needs a counter from a Limit, not " + this);
    }
    return new Counter(name, key, window, new LimitSource.Given(Amounts.checked("limit", limit)));
  }

  private Window.@Nullable Unit unit() {
    return window == null ? null : window.unit();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Counter that
        && isStock() == that.isStock()
        && unit() == that.unit()
        && name.equals(that.name)
        && key.equals(that.key);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, key);
  }

  @Override
  public String toString() {
    String kind = isStock() ? "stock " : "limit ";
    return kind + name + "/" + key + (window == null ? "" : " per " + window.unit());
  }
}
