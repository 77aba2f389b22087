package dev.headroom.internal.model;

import dev.headroom.Counter;
import dev.headroom.Window;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.Micros;
import dev.headroom.internal.Texts;
import dev.headroom.spi.CounterId;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A counter with the parts of its definition that only the engine needs. */
public final class DefinedCounter implements Counter {
  private final Definition definition;
  private final String key;
  private final @Nullable BigDecimal given;
  private final Window.@Nullable Span span;

  /** The label of the window that {@link #at} named. */
  private final @Nullable String label;

  private final @Nullable String lot;

  public DefinedCounter(Definition definition, String key) {
    this(definition, Texts.checked("key", key), null, null, null, null);
  }

  private DefinedCounter(
      Definition definition,
      String key,
      @Nullable BigDecimal given,
      Window.@Nullable Span span,
      @Nullable String label,
      @Nullable String lot) {
    this.lot = lot;
    this.definition = definition;
    this.key = key;
    this.given = given;
    this.span = span;
    this.label = label;
  }

  /** Returns a counter as the ledger knows it. */
  public static DefinedCounter of(CounterId id) {
    return of(id, false);
  }

  /** As {@link #of(CounterId)}, in its own window if the request named that. */
  public static DefinedCounter of(CounterId id, boolean named) {
    return new DefinedCounter(
        Definition.of(id), id.key(), null, null, named ? id.window() : null, null);
  }

  /**
   * Returns the counter of a past change. It names its window, unless the caller named none and
   * that window is both the one of the change and the present one.
   */
  public static DefinedCounter of(CounterId id, boolean named, long then, long now) {
    DefinedCounter exact = of(id, id.hasWindows());
    Period period = exact.period(Instant.EPOCH);
    return named || period == null || !period.contains(then) || !period.contains(now)
        ? exact
        : exact.unnamed(period);
  }

  /** Returns the counter of a stored line. It tells its window, and names it if the request did. */
  public static DefinedCounter ofRecord(CounterId id, boolean named) {
    // The lines of a rejected step may have been placed in no window.
    DefinedCounter exact = of(id, !id.series().equals(id));
    Period period = named || !exact.namesWindow() ? null : exact.period(Instant.EPOCH);
    return period == null ? exact : exact.unnamed(period);
  }

  private DefinedCounter unnamed(Period period) {
    return new DefinedCounter(definition, key, null, period.span(), null, null);
  }

  /** Returns its id without a calendar window. */
  public CounterId series(String tenant) {
    CounterId series = CounterId.seriesOf(tenant, definition.kind(), name(), key);
    String interval = definition.interval();
    return interval == null ? series : series.inWindow(interval, null);
  }

  public boolean namesWindow() {
    return label != null;
  }

  /**
   * Returns the window that it names, or else the one that contains the time; null without a
   * calendar.
   */
  @Nullable Period period(Instant time) {
    Window calendar = definition.calendar();
    if (calendar == null) {
      return null;
    }
    return label == null ? Period.of(calendar, time) : Periods.of(calendar).labelled(label);
  }

  public Definition definition() {
    return definition;
  }

  /** Returns the amount from {@code withLimit}. */
  public @Nullable BigDecimal given() {
    return given;
  }

  public DefinedCounter definedBy(Definition newer) {
    return new DefinedCounter(newer, key, given, span, label, null);
  }

  public DefinedCounter in(Window.Span window) {
    return new DefinedCounter(definition, key, given, window, label, null);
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
  public String kind() {
    String interval = definition.interval();
    return interval == null ? definition.kind() : definition.kind() + "/" + interval;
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
  public Optional<Duration> rollingLength() {
    return definition.rollingLength();
  }

  @Override
  public Optional<Window.Span> window() {
    return label == null
        ? Optional.ofNullable(span)
        : Optional.ofNullable(period(Instant.EPOCH)).map(Period::span);
  }

  @Override
  public Counter at(Instant instant) {
    Window calendar = definition.calendar();
    if (calendar == null) {
      throw new IllegalArgumentException("at needs a limit with a calendar window, not " + this);
    }
    return new DefinedCounter(
        definition,
        key,
        given,
        null,
        Period.of(calendar, Micros.checked("instant", instant)).label(),
        null);
  }

  @Override
  public Counter lot(String name) {
    if (!isStock() || lot != null) {
      throw new IllegalArgumentException("lot needs an item of a Stock, not " + this);
    }
    return new DefinedCounter(definition, key, null, null, null, Texts.checked("lot", name));
  }

  @Override
  public Optional<String> lotName() {
    return Optional.ofNullable(lot);
  }

  @Override
  public DefinedCounter item() {
    return lot == null ? this : new DefinedCounter(definition, key, null, null, null, null);
  }

  @Override
  public Counter withLimit(BigDecimal limit) {
    if (isStock()) {
      throw new IllegalArgumentException("withLimit needs a counter from a Limit, not " + this);
    }
    return new DefinedCounter(definition, key, Amounts.checked("limit", limit), span, label, null);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Only a short cut.
  public boolean equals(@Nullable Object other) {
    return other instanceof DefinedCounter that
        && name().equals(that.name())
        && key.equals(that.key)
        && (definition == that.definition || isOfTheSameKind(that.definition))
        && Objects.equals(label, that.label)
        && Objects.equals(lot, that.lot);
  }

  private boolean isOfTheSameKind(Definition other) {
    return definition.kind().equals(other.kind())
        && Objects.equals(definition.interval(), other.interval());
  }

  @Override
  public int hashCode() {
    return 31 * (31 * name().hashCode() + key.hashCode())
        + Objects.hashCode(lot == null ? label : lot);
  }

  @Override
  public String toString() {
    return (isStock() ? "stock " : "limit ")
        + Texts.oneLine(name() + "/" + key)
        + definition.describeWindow()
        + (label == null ? "" : " from " + label)
        + (lot == null ? "" : " lot " + Texts.oneLine(lot));
  }
}
