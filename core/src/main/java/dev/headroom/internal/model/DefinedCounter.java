package dev.headroom.internal.model;

import dev.headroom.Counter;
import dev.headroom.Window;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.Texts;
import dev.headroom.spi.CounterId;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A counter with the parts of its definition that only the engine needs. */
public final class DefinedCounter implements Counter {
  private final Definition definition;
  private final String key;
  private final @Nullable BigDecimal given;
  private final Window.@Nullable Span span;

  public DefinedCounter(Definition definition, String key) {
    this(definition, Texts.checked("key", key), null, null);
  }

  private DefinedCounter(
      Definition definition, String key, @Nullable BigDecimal given, Window.@Nullable Span span) {
    this.definition = definition;
    this.key = key;
    this.given = given;
    this.span = span;
  }

  /** Returns a counter as the ledger knows it. */
  public static DefinedCounter of(CounterId id) {
    return new DefinedCounter(Definition.of(id), id.key(), null, null);
  }

  public Definition definition() {
    return definition;
  }

  /** Returns the amount from {@code withLimit}. */
  public @Nullable BigDecimal given() {
    return given;
  }

  public DefinedCounter definedBy(Definition newer) {
    return new DefinedCounter(newer, key, given, span);
  }

  DefinedCounter in(Window.Span window) {
    return new DefinedCounter(definition, key, given, window);
  }

  @Override
  public String name() {
    return definition.name();
  }

  @Override
  public String key() {
    return key;
  }

  @Override
  public boolean isStock() {
    return definition.amount() == Definition.Implied.RECEIVED;
  }

  @Override
  public Optional<Window.Unit> windowUnit() {
    return Optional.ofNullable(definition.window()).map(Window::unit);
  }

  @Override
  public Optional<Window.Span> window() {
    return Optional.ofNullable(span);
  }

  @Override
  public Counter withLimit(BigDecimal limit) {
    if (isStock()) {
      throw new IllegalArgumentException("withLimit needs a counter from a Limit, not " + this);
    }
    return new DefinedCounter(definition, key, Amounts.checked("limit", limit), span);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DefinedCounter that
        && isStock() == that.isStock()
        && name().equals(that.name())
        && key.equals(that.key)
        && windowUnit().equals(that.windowUnit());
  }

  @Override
  public int hashCode() {
    return 31 * name().hashCode() + key.hashCode();
  }

  @Override
  public String toString() {
    return (isStock() ? "stock " : "limit ")
        + name()
        + "/"
        + key
        + windowUnit().map(unit -> " per " + unit).orElse("");
  }
}
