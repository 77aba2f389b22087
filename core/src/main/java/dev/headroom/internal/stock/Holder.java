package dev.headroom.internal.stock;

import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Part;
import dev.headroom.spi.HoldRow;
import java.util.Comparator;
import java.util.List;

/**
 * An open hold on one item.
 *
 * @param row any of its rows there
 * @param claim what those have
 */
public record Holder(HoldRow row, Charge claim) {
  public static final Comparator<Holder> NEWEST_FIRST =
      Comparator.comparing(
              Holder::row,
              Comparator.comparingLong(HoldRow::placedAt)
                  .thenComparingLong(HoldRow::placedPage)
                  .thenComparingLong(HoldRow::expiresAt)
                  .thenComparing(HoldRow::request))
          .reversed();

  public String id() {
    return row.request().text();
  }

  /** All open holds of one item. */
  public interface All {
    /** Reads them, which only a loss of more than is free needs to. */
    List<Holder> newestFirst();

    /** Gives a hold other parts of the same amount. */
    void amend(Holder holder, List<Part> parts);
  }
}
