package dev.headroom.internal.commit;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.internal.plan.LaterWindows;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.StoreReader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads the later windows that plans have wanted, and keeps them for the next. */
public final class LaterWindowReads {
  /** Windows past so many rows of one key, or of one batch, count as unused. */
  private static final int MAX_OF_A_KEY = 1_000;

  private static final int MAX_OF_A_BATCH = 20_000;

  private final Map<CounterId, CounterRow.WithHolds> rows = new HashMap<>(0);
  private final Set<CounterId> scanned = new HashSet<>(0);

  public LaterWindows.Read soFar() {
    return new LaterWindows.Read(rows, scanned);
  }

  @CanIgnoreReturnValue
  public LaterWindowReads read(StoreReader reader, LaterWindows plan, long now) {

    scanned.addAll(plan.wanted());
    // Around midnight, a batch may have two windows of one key.
    Set<CounterId> series = new HashSet<>();
    List<CounterRow.Range> rest =
        plan.wanted().stream()
            .sorted()
            .filter(id -> series.add(id.series()))
            .map(id -> new CounterRow.Range(id, id.series().inWindow("~", null)))
            .toList();
    while (!rest.isEmpty() && rows.size() < MAX_OF_A_BATCH) {
      List<CounterRow> found = reader.scanCounters(rest, MAX_OF_A_KEY);
      keep(found, reader, now);
      // The key in which the scan has ended is read again, unless it had the scan to itself.
      rest =
          found.size() < MAX_OF_A_KEY
              ? List.of()
              : rest.stream()
                  .skip(1)
                  .filter(range -> range.before().compareTo(found.get(MAX_OF_A_KEY - 1).id()) > 0)
                  .toList();
    }
    return this;
  }

  private void keep(List<CounterRow> found, StoreReader reader, long now) {
    found.forEach(row -> rows.put(row.id(), new CounterRow.WithHolds(row, List.of())));
    for (List<CounterId> due :
        found.stream()
            .filter(row -> row.nextDue() <= now)
            .map(CounterRow::id)
            .collect(Collectors.groupingBy(CounterId::tenant))
            .values()) {
      reader
          .countersWithHolds(due, now, HoldRow.Which.DUE)
          .forEach(row -> rows.put(row.row().id(), row));
    }
  }
}
