package dev.headroom.internal.queue;

import static java.math.BigDecimal.ZERO;

import dev.headroom.internal.rules.CounterKeys;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.Key;
import dev.headroom.spi.RequestRow;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreTransaction;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Finds out what someone else has locked, in transactions that always roll back. */
final class LockProbe {
  private final CounterStore store;

  LockProbe(CounterStore store) {
    this.store = store;
  }

  /** Returns one of the sorted keys that is locked, found by halving. */
  Optional<Key> findLocked(String tenant, List<Key> keys) {
    if (keys.isEmpty() || areFree(tenant, keys, Duration.ZERO)) {
      return Optional.empty();
    }
    if (keys.size() == 1) {
      return Optional.of(keys.get(0));
    }
    int half = keys.size() / 2;
    return findLocked(tenant, keys.subList(0, half))
        .or(() -> findLocked(tenant, keys.subList(half, keys.size())));
  }

  /** Returns whether all the sorted keys could be locked within the time. */
  boolean areFree(String tenant, List<Key> keys, Duration patience) {
    List<Key> ids = keys.stream().filter(key -> !CounterKeys.isCounter(key)).toList();
    List<Key> counters = keys.stream().filter(CounterKeys::isCounter).toList();
    try (StoreTransaction tx = store.begin(tenant, patience)) {
      // In some databases, only an insert meets another transaction's uncommitted insert.
      if (!ids.isEmpty() && tx.lockRequests(ids).size() < ids.size()) {
        tx.claim(ids.stream().map(id -> new RequestRow(id, 0, new byte[0])).toList());
      }
      if (!counters.isEmpty() && tx.lockCounters(counters).size() < counters.size()) {
        tx.createCounters(
            counters.stream()
                .map(k -> new CounterRow(k, ZERO, ZERO, 0, 0, false, false, 0))
                .toList());
      }
      return true;
    } catch (StoreException e) {
      if (e.kind() == StoreException.Kind.LOCKED) {
        return false;
      }
      throw e;
    }
  }
}
