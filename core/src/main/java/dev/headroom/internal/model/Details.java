package dev.headroom.internal.model;

import static java.math.BigDecimal.ZERO;

import dev.headroom.spi.CounterRow;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What only some counters have.
 *
 * @param parts the free units of each lot by its key, or what is still in a rolling window
 * @param lapsedAt when the last part expired or rolled off; an instance whose clock is behind uses
 *     this as its time
 * @param spared the holds that were open at the last reset, each with the parts that its rows had.
 *     Format 2 stored no parts
 * @param bucket how a refilling limit gains, and how far it has got
 * @param state what its pages repeat
 * @param allocated the sums of the rows of its allocations, so that a level need not read those
 * @param stock what only an item has
 * @param overridden what a {@code setLimit} that is in force has replaced, if anything
 */
public record Details(
    List<Part> parts,
    long lapsedAt,
    Map<String, List<Part>> spared,
    @Nullable Bucket bucket,
    State state,
    List<Part> allocated,
    OfStock stock,
    @Nullable Overridden overridden) {
  public static final Details NONE = ofLimit(List.of(), 0, Map.of(), null);

  /**
   * What only an item has.
   *
   * @param lots those among the parts of which the key does not tell all
   * @param heldCovers the units that have covered debts to open holds, by lot
   * @param unswept how it stood before the instant whose holds are being given back, if those are
   *     more than one transaction takes
   */
  public record OfStock(Map<Long, LotInfo> lots, List<Part> heldCovers, @Nullable Unswept unswept) {
    public static final OfStock NONE = new OfStock(Map.of(), List.of(), null);
  }

  /** The figures that the view shows while a sweep is part of the way through one instant. */
  public record Unswept(Figures figures, BigDecimal withheld) {}

  /** A limit's amount from its source. */
  public record Overridden(BigDecimal limit, CounterRow.Source source) {}

  public Details(
      List<Part> parts,
      long lapsedAt,
      Map<String, List<Part>> spared,
      @Nullable Bucket bucket,
      State state,
      List<Part> allocated,
      OfStock stock) {
    this(parts, lapsedAt, spared, bucket, state, allocated, stock, null);
  }

  public Details with(@Nullable Overridden other) {
    return new Details(parts, lapsedAt, spared, bucket, state, allocated, stock, other);
  }

  public static Details ofLimit(
      List<Part> parts, long lapsedAt, Map<String, List<Part>> spared, @Nullable Bucket bucket) {
    return new Details(parts, lapsedAt, spared, bucket, State.NONE, List.of(), OfStock.NONE);
  }

  public Details with(State state, List<Part> allocated) {
    return new Details(parts, lapsedAt, spared, bucket, state, allocated, stock, overridden);
  }

  /** Returns the free units of paused lots. */
  public BigDecimal inPausedLots() {
    return stock.lots.values().stream()
        .filter(LotInfo::paused)
        .map(lot -> Part.at(parts, lot.key()))
        .reduce(ZERO, BigDecimal::add);
  }
}
