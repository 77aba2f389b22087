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
 * @param broken holds that another node has begun to expire, whatever our clock says
 */
public record DueHolds(List<HoldRow> rows, Map<CounterId, Long> nextDue, Set<RequestId> broken) {
  public static final DueHolds NONE = new DueHolds(List.of(), Map.of(), Set.of());
}
