package dev.headroom.internal.plan;

import dev.headroom.spi.CounterId;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.RequestId;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The expired holds on the locked counters.
 *
 * @param rows what is given back now
 * @param nextDue for each counter that was searched, the first deadline among the rest
 * @param broken holds that another instance has begun to expire, whatever our clock says
 * @param open the other holds on the counters of commands that {@link Op#readsOpenHolds read them}
 * @param checked the rows that the named holds really have, if those were looked for
 */
public record DueHolds(
    List<HoldRow> rows,
    Map<CounterId, Long> nextDue,
    Set<RequestId> broken,
    List<HoldRow> open,
    Map<RequestId, List<HoldRow>> checked) {
  /** An operation that reads open holds is rejected if it finds more rows than this. */
  public static final int MAX_OPEN = 20_000;

  /** Or if their ids have more bytes than this, since a reset keeps those in the counter's row. */
  static final int MAX_OPEN_ID_BYTES = 1_000_000;

  public static final DueHolds NONE =
      new DueHolds(List.of(), Map.of(), Set.of(), List.of(), Map.of());
}
