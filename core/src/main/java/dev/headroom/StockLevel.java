package dev.headroom;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.headroom.internal.Amounts;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A counter's balance together with its open holds, read at one moment.
 *
 * @param counter what was read
 * @param balance its limit and what was used
 * @param held the part of {@code used} in holds that had not reached their deadline
 * @param floor what {@link Writes#setFloor} set, or 0
 * @param asOf the earlier time that was asked about; empty for the present level
 * @param mark opaque text, like a cursor, that tells {@link Writes#recount} when the level was
 *     read. Keep it with a level that you store or send. It is no part of {@code equals}. A level
 *     whose mark is empty can be counted only if the item has never had stock
 */
public record StockLevel(
    Counter counter,
    Balance balance,
    BigDecimal held,
    BigDecimal floor,
    Optional<Instant> asOf,
    String mark) {

  /** Drops the amounts' trailing zeros. */
  public StockLevel {
    requireNonNull(counter, "counter");
    requireNonNull(balance, "balance");
    requireNonNull(mark, "mark");
    requireNonNull(asOf, "asOf");
    held = Amounts.plain("held", held);
    floor = Amounts.plain("floor", floor);
  }

  /** The present level of a counter without a floor, and with no mark. */
  public StockLevel(Counter counter, Balance balance, BigDecimal held) {
    this(counter, balance, held, BigDecimal.ZERO, Optional.empty(), "");
  }

  /**
   * Returns what was received, less what was sold or lost. Holds and floors do not change it. It
   * can be negative.
   */
  @JsonProperty
  public BigDecimal onHand() {
    return Amounts.plain(balance.limit().add(floor).subtract(balance.used()).add(held));
  }

  /** Returns what can be taken, as {@link Balance#available} does. */
  public BigDecimal available() {
    return balance.available();
  }

  /** Returns what to pass to {@link Headroom#list} to continue after this level: its key. */
  public String cursor() {
    return counter.key();
  }

  /** Returns whether this counter itself is paused, as {@link Balance#paused} does. */
  public boolean paused() {
    return balance.paused();
  }

  /** Pairs this level with what was found on the shelf, for {@link Writes#recount}. */
  public Count counted(long onHand) {
    return counted(BigDecimal.valueOf(onHand));
  }

  /** Pairs this level with what was found on the shelf, for {@link Writes#recount}. */
  public Count counted(BigDecimal onHand) {
    return new Count(this, onHand);
  }

  /** Two levels are equal if their figures are, whenever they were read. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StockLevel that && figures().equals(that.figures());
  }

  @Override
  public int hashCode() {
    return figures().hashCode();
  }

  private List<Object> figures() {
    return List.of(counter, balance, held, floor, asOf);
  }

  /**
   * One line of a recount.
   *
   * @param level what Headroom said when the counting began
   * @param onHand what was really there
   */
  public record Count(StockLevel level, BigDecimal onHand) {

    /** Checks the count. An item's count may be negative, since on hand can be. */
    public Count {
      requireNonNull(level, "level");
      onHand =
          level.counter().lotName().isPresent()
              ? Amounts.checked("onHand of a lot", onHand)
              : Amounts.checkedSigned("onHand", onHand);
    }
  }
}
