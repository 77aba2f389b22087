package dev.headroom.internal.stock;

import dev.headroom.internal.model.LotInfo;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The sales and outgoing transfers of one item since a delivery, for the cancel of that. */
public interface Sales {
  Sales UNKNOWN = new Sales() {};

  /** Returns whether units of an expired lot may have left the item since its deadline. */
  default boolean mayHaveLostToExpiry(LotInfo lot) {
    return true;
  }

  /** Returns how much of a lot has covered the debts to each request since, if that is known. */
  default Optional<Function<String, BigDecimal>> coveredBy(LotInfo lot) {
    return Optional.empty();
  }

  /**
   * Takes up to these units from the newest that have them, and returns what it took.
   *
   * @param reopened what each request has just lost, of the units that it had got since
   */
  default List<Piece> takeBack(List<Piece> units, Map<String, List<Piece>> reopened) {
    return List.of();
  }
}
