package dev.headroom;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.headroom.internal.Amounts;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;

/**
 * A counter's balance together with its open holds, read at one moment.
 *
 * @param counter what was read
 * @param balance where it stood
 * @param held the part of {@code used} in holds that had not reached their deadline
 * @param revision by which a recount tells that this level is stale
 * @param floor what {@link Writes#setFloor} set, or 0
 * @param lots by which a recount tells where a loss was
 * @param asOf the time that was asked about, unless it is the present level
 */
public record StockLevel(
    Counter counter,
    Balance balance,
    BigDecimal held,
    long revision,
    BigDecimal floor,
    Lots lots,
    Optional<Instant> asOf) {

  /** Drops the amounts' trailing zeros. */
  public StockLevel {
    requireNonNull(counter, "counter");
    requireNonNull(balance, "balance");
    requireNonNull(lots, "lots");
    requireNonNull(asOf, "asOf");
    held = Amounts.plain("held", held);
    floor = Amounts.plain("floor", floor);
  }

  /** The present level of a counter without a floor or lots. */
  public StockLevel(Counter counter, Balance balance, BigDecimal held, long revision) {
    this(
        counter,
        balance,
        held,
        revision,
        BigDecimal.ZERO,
        new Lots(BigDecimal.ZERO, Optional.empty()),
        Optional.empty());
  }

  /**
   * Returns what was received, less what was sold or lost. Holds and floors do not change it. It
   * can be negative.
   */
  @JsonProperty
  public BigDecimal onHand() {
    return Amounts.plain(balance.limit().add(floor).subtract(balance.used()).add(held));
  }

  /** Pairs this level with what was found on the shelf, for {@link Writes#recount}. */
  public Count counted(long onHand) {
    return counted(BigDecimal.valueOf(onHand));
  }

  /** Pairs this level with what was found on the shelf, for {@link Writes#recount}. */
  public Count counted(BigDecimal onHand) {
    return new Count(this, onHand);
  }

  /**
   * What a recount needs to know of an item's lots. {@link Headroom#lots} lists them.
   *
   * @param expired all that has expired so far while it was on hand
   * @param firstDeadline from which lot on a loss is taken; empty for stock without a deadline
   */
  public record Lots(BigDecimal expired, Optional<Instant> firstDeadline) {

    /** Drops the amount's trailing zeros. */
    public Lots {
      expired = Amounts.plain("expired", expired);
      requireNonNull(firstDeadline, "firstDeadline");
    }
  }

  /**
   * One line of a recount.
   *
   * @param level what Headroom said when the counting began
   * @param onHand what was really there
   */
  public record Count(StockLevel level, BigDecimal onHand) {

    /** Checks the count, which is 0 or more. */
    public Count {
      requireNonNull(level, "level");
      onHand = Amounts.checked("onHand", onHand);
    }
  }
}
