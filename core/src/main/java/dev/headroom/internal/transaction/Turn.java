package dev.headroom.internal.transaction;

import dev.headroom.internal.rules.Plan;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.Key;
import java.util.Map;

/** An attempt's place among other batches on its counters. The defaults are for one alone. */
public interface Turn {
  Turn ALONE = new Turn() {};

  /** Returns how the batch ahead expects to leave its counters. */
  default Map<Key, CounterRow> expectedRows() {
    return Map.of();
  }

  /** Tells the batch behind what this one expects. */
  default void expect(Plan guess) {}

  /** Returns once the batch ahead has let go of the counters, or throws as a lock wait does. */
  default void await() {}
}
