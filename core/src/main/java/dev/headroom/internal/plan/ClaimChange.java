package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;

import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.stock.Piece;
import dev.headroom.spi.CounterId;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a request's claim on one counter is about to change.
 *
 * @param stays what it keeps
 * @param back what it gives up
 * @param pieces of stock, what that consists of
 * @param more what it asks for on top
 */
public record ClaimChange(Charge stays, Charge back, List<Piece> pieces, Charge more) {
  public static ClaimChange adding(Charge stood, Charge more) {
    return new ClaimChange(stood, stood.of(ZERO), List.of(), more);
  }

  /** Returns what it adds to {@code used}. */
  BigDecimal change() {
    return more.amount().subtract(back.amount());
  }

  boolean changesNothing() {
    return more.isZero() && back.isZero();
  }

  /** Adds two lists, counter by counter. */
  public static List<ClaimChange> plus(List<ClaimChange> some, List<ClaimChange> more) {
    Map<CounterId, ClaimChange> sums = new TreeMap<>();
    Stream.concat(some.stream(), more.stream())
        .forEach(each -> sums.merge(each.stays.counter(), each, ClaimChange::plus));
    return List.copyOf(sums.values());
  }

  private ClaimChange plus(ClaimChange other) {
    return new ClaimChange(
        stays.plus(other.stays),
        back.plus(other.back),
        Stream.concat(pieces.stream(), other.pieces.stream()).toList(),
        more.plus(other.more));
  }

  /**
   * The result of the change.
   *
   * @param stands the claim afterwards
   * @param effect null if nothing moved
   */
  record Result(Charge stands, Verdict.@Nullable Effect effect) {}
}
