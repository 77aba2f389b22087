package dev.headroom.internal.maintenance;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.StockLevel;
import dev.headroom.spi.HoldRow;
import java.time.Instant;
import java.util.List;

/** One tenant's view, with the one read that only a repair needs. */
public interface TenantView extends Headroom {
  /** Returns an earlier level as it will read with these rows added; a negative row is deleted. */
  StockLevel levelWithRows(Counter counter, Instant asOf, List<HoldRow> rows);
}
