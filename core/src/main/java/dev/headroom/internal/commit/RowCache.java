package dev.headroom.internal.commit;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import dev.headroom.RequestState;
import dev.headroom.internal.Caches;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.plan.Account;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.RowId;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The counters and holds as this instance last saw them. A right entry saves statements, and a
 * stale one costs some. No verdict is committed until the database has confirmed the entries that
 * it used.
 */
public final class RowCache {
  private static final int COUNTER_BYTES = 16 << 20;
  private static final int HOLD_BYTES = 4 << 20;

  /** The objects of one entry, or of one line of a hold, without their text. */
  private static final int ENTRY_BYTES = 500;

  private static final int PART_BYTES = 80;

  /** Beside the other costs of a larger hold, reading it is cheap. */
  private static final int MAX_HOLD_LINES = 4;

  /** How long a row that a joined call opened is suspected of being uncommitted. */
  private static final long SUSPECT_NANOS = TimeUnit.SECONDS.toNanos(1);

  /**
   * A counter as it was last left.
   *
   * @param row the row, which a caller's transaction may have rolled back since
   * @param contested whether the entry before this one was wrong, as it is while others write
   * @param exists whether the row is taken to be committed; else it must be inserted before any is
   *     locked
   * @param createdNanos when a caller's transaction opened it
   */
  record Seen(CounterRow row, boolean contested, boolean exists, long createdNanos) {}

  private final Cache<CounterId, Seen> counters =
      Caches.ofBytes(COUNTER_BYTES, (id, seen) -> bytesOf(id) + seen.row.details().length());

  private final Cache<RequestId, Request> holds =
      Caches.ofBytes(HOLD_BYTES, (id, hold) -> bytesOf(id) + bytesOf(hold));

  private static int bytesOf(RowId id) {
    // A cache keeps its first key, beside the equal one in the newest row.
    return ENTRY_BYTES + 2 * (id.tenant().length() + 3 * id.bytes().length);
  }

  private static int bytesOf(Request hold) {
    int bytes = 2 * requireNonNullElse(hold.call().note(), "").length();
    for (String term : hold.call().terms()) {
      bytes += PART_BYTES + 2 * term.length();
    }
    for (Charge charge : hold.charges()) {
      bytes += bytesOf(charge.counter()) + PART_BYTES * charge.parts().size();
    }
    return bytes;
  }

  @Nullable Seen counter(CounterId id) {
    return counters.getIfPresent(id);
  }

  /**
   * Removes and returns a hold as this instance stored it. The caller is about to change that hold.
   */
  @Nullable Request takeHold(RequestId id) {
    return holds.asMap().remove(id);
  }

  /** Returns whether there was any entry to forget. */
  boolean forget(Set<CounterId> ids) {
    boolean had = !counters.getAllPresent(ids).isEmpty();
    counters.invalidateAll(ids);
    return had;
  }

  void rememberCounters(List<Account> accounts, boolean contested, boolean durable) {
    long now = System.nanoTime();
    for (Account account : accounts) {
      CounterRow before = account.before();
      Seen earlier = durable ? null : counter(before.id());
      long created = before.version() == 0 || earlier == null ? now : earlier.createdNanos();
      boolean exists =
          durable
              || (before.version() > 0
                  && (earlier == null || earlier.exists() || now - created > SUSPECT_NANOS));
      counters.put(before.id(), new Seen(account.current(), contested, exists, created));
    }
  }

  void rememberHold(RequestId id, Request stored) {
    if (stored.state() == RequestState.HELD
        && stored.captured().isEmpty()
        && stored.receipts().isEmpty()
        && Math.max(stored.asked().size(), stored.charges().size()) <= MAX_HOLD_LINES) {
      holds.put(id, stored);
    } else {
      holds.invalidate(id);
    }
  }
}
