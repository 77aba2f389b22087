package dev.headroom.internal.commit;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.internal.Slices;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreTransaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** The counters of one transaction: first from the cache, then locked. */
final class Counters {
  /** Parsed, the lots and rolling windows take about 25 times the room of their text. */
  private static final long MAX_DETAILS = Runtime.getRuntime().maxMemory() / 64;

  /** So that reading stops soon after the details have become too large. */
  private static final int READ_AT_ONCE = 500;

  private final StoreTransaction tx;
  private final RowCache cache;
  private final Options options;
  private final Map<CounterId, CounterRow> seen = new HashMap<>();
  private final Set<CounterId> existing = new HashSet<>();
  private boolean contested;

  Counters(StoreTransaction tx, RowCache cache, Options options) {
    this.tx = tx;
    this.cache = cache;
    this.options = options;
  }

  /** Returns the rows as they probably are. It locks nothing. */
  Map<CounterId, CounterRow> cached(SortedMap<CounterId, CounterRow> footprint) {
    List<CounterId> unseen = new ArrayList<>(0);
    for (CounterId id : footprint.keySet()) {
      if (!seen.containsKey(id)) {
        RowCache.Seen entry = cache.counter(id);
        // Retention may delete a blank row at any time.
        if (entry == null || !entry.exists() || entry.row().isBlank()) {
          unseen.add(id);
        } else {
          see(entry.row());
          contested |= entry.contested();
        }
      }
    }
    // A plain read in a caller's transaction may be old or, if SERIALIZABLE, lock out of order.
    if (!options.joined()) {
      read(unseen, tx::counters, this::see);
    }
    options.expected().forEach(row -> seen.put(row.id(), row));
    Map<CounterId, CounterRow> rows = new HashMap<>(2 * footprint.size());
    footprint.forEach((id, opening) -> rows.put(id, seen.getOrDefault(id, opening)));
    return rows;
  }

  private void see(CounterRow row) {
    seen.put(row.id(), row);
    existing.add(row.id());
  }

  /** Returns whether the cached rows of these counters are likely to be right. */
  boolean areTrusted(Set<CounterId> ids) {
    return options.trustsCache() && !contested && existing.containsAll(ids);
  }

  /** Locks the counters, and inserts those that are missing. */
  Map<CounterId, CounterRow> lock(SortedMap<CounterId, CounterRow> footprint) {
    Map<CounterId, CounterRow> rows = new HashMap<>(2 * footprint.size());
    List<CounterId> ids = List.copyOf(footprint.keySet());
    if (!existing.containsAll(ids)) {
      // A read can give up on someone else's lock more cheaply than a write.
      if (options.locked() != null) {
        lockInto(rows, ids);
      }
      // The existing counters are in the upsert too, so that all are locked in one order.
      tx.createCounters(List.copyOf(footprint.values()));
    }
    List<CounterId> missing = lockInto(rows, ids);
    if (!missing.isEmpty()) {
      tx.createCounters(missing.stream().map(id -> requireNonNull(footprint.get(id))).toList());
      if (!lockInto(rows, missing).isEmpty()) {
        throw new StoreException(StoreException.Kind.LOCKED, "A counter was being deleted", null);
      }
    }
    return rows;
  }

  /** Returns the ids that have no row. */
  @CanIgnoreReturnValue
  private List<CounterId> lockInto(Map<CounterId, CounterRow> rows, List<CounterId> ids) {
    read(ids, tx::lockCounters, row -> rows.put(row.id(), row));
    return ids.stream().filter(id -> !rows.containsKey(id)).toList();
  }

  private static void read(
      List<CounterId> ids,
      Function<List<CounterId>, List<CounterRow>> query,
      Consumer<CounterRow> keep) {
    long details = 0;
    for (List<CounterId> slice : Slices.of(ids, READ_AT_ONCE)) {
      for (CounterRow row : query.apply(slice)) {
        details += row.details().length();
        keep.accept(row);
      }
      if (details > MAX_DETAILS && ids.size() > 1) {
        throw new IllegalStateException(
            "Its counters have more lots or rolling usage than fits this heap at once."
                + " Send fewer lines in one request, or raise -Xmx");
      }
    }
  }
}
