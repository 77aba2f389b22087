package dev.headroom;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.headroom.internal.model.DefinedCounter;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * One item of a {@link Stock}, or one key of a {@link Limit}. It is only a name: you need not
 * create or register it.
 *
 * <p>Two counters are equal if both are stock or both are limits, and they have the same name, key
 * and window unit. They must also agree in each of these that they have: the lot's name, the
 * window's {@linkplain Window#times multiple and anchor}, the rolling length, the refill interval,
 * and the window from {@link #at}.
 *
 * <p>A counter that Headroom returns, as in an outcome or a look-up, works in every call, although
 * it carries no {@link Limit}. It uses the newest {@code Limit} that this instance has been given
 * for that name and key, or else the amount and zone that are stored.
 */
public sealed interface Counter permits DefinedCounter {
  /** Returns the name of the stock or the limit. */
  @JsonProperty
  String name();

  /** Returns its key within the stock or the limit, such as a SKU or a customer's id. */
  @JsonProperty
  String key();

  /**
   * Returns the text that distinguishes counters of the same name and key, such as {@code stock},
   * {@code limit}, {@code day}, {@code month*3}, {@code rolling/PT1H} or {@code refill/PT30S}.
   */
  @JsonProperty
  String kind();

  /** Returns whether it belongs to a {@link Stock}, and not to a {@link Limit}. */
  @JsonProperty
  boolean isStock();

  /**
   * Returns the unit of its limit's window. It is empty for stock, for a refilling limit, and for a
   * limit without a window.
   */
  @JsonProperty
  Optional<Window.Unit> windowUnit();

  /** Returns the length of a rolling window; empty for any other counter. */
  @JsonProperty
  Optional<Duration> rollingLength();

  /**
   * Returns the calendar window that this counter is about. A counter has one if it comes from
   * {@link #at}, is passed to a limit function, or is in a {@link Change}, a {@link RequestRecord},
   * a {@link Rejection}, a {@link Reconciliation.Drift} or an {@link Outcome}. There are two
   * exceptions. In an outcome, it is empty for a line of yours that went to the current window. In
   * a step's record, it is empty for the lines, because a step acts on the windows of its request.
   *
   * <p>To read or change that window in another call, pass its start to {@link #at}.
   */
  @JsonProperty
  Optional<Window.Span> window();

  /**
   * Returns this counter in the window that contains the instant, past or future. Use it for usage
   * that is reported late, and for capacity by date. A repeat of a request must name the same
   * window.
   *
   * @throws IllegalArgumentException unless this is a counter of a limit with calendar windows
   */
  Counter at(Instant instant);

  /**
   * Returns one named lot of this item, such as a production run or a grant of credit. The name is
   * 1 to 255 UTF-8 bytes.
   *
   * @throws IllegalArgumentException unless this is an item of stock
   */
  Counter lot(String name);

  /** Returns the lot's name, if this counter came from {@link #lot}. */
  @JsonProperty
  Optional<String> lotName();

  /** Returns the lot's item if this counter came from {@link #lot}, and otherwise this counter. */
  Counter item();

  /** Returns an amount of this counter: 0 or more. */
  default Line line(long amount) {
    return line(BigDecimal.valueOf(amount));
  }

  /** Returns an amount of this counter: 0 or more, with up to 8 decimals. */
  default Line line(BigDecimal amount) {
    return new Line(this, amount);
  }

  /**
   * Returns this counter with an amount that you have looked up yourself. A call with the returned
   * counter is checked against that amount, in place of the constant or the function of the {@link
   * Limit}.
   */
  default Counter withLimit(long limit) {
    return withLimit(BigDecimal.valueOf(limit));
  }

  /**
   * Returns this counter with an amount that you have looked up yourself. A call with the returned
   * counter is checked against that amount, in place of the constant or the function of the {@link
   * Limit}.
   */
  Counter withLimit(BigDecimal limit);
}
