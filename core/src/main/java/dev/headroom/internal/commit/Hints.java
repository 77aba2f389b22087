package dev.headroom.internal.commit;

import com.github.benmanes.caffeine.cache.Cache;
import dev.headroom.RequestState;
import dev.headroom.internal.Caches;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.plan.Account;
import dev.headroom.internal.plan.Plan;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.RequestId;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What this process last saw of counters and holds. A right hint saves statements, and a wrong one
 * costs some. No verdict rests on a hint.
 */
public final class Hints {
  /** How long a row that a joined call opened is suspected of being uncommitted. */
  private static final long SUSPECT_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** Larger holds would fill the heap, and a read is cheap beside their other costs. */
  private static final int MAX_HOLD_LINES = 4;

  /** A full rolling window has fewer characters than this; many lots or spared holds have more. */
  private static final int DETAILS_PER_HINT = 4_096;

  /**
   * A counter as it was last left.
   *
   * @param row the row, which a caller's transaction may have rolled back since
   * @param foreseen whether the hint before this one was right, as it is while nobody else writes
   * @param exists whether the row is taken to be committed; else it must be inserted before any is
   *     locked
   * @param createdNanos when a caller's transaction opened it
   */
  record Seen(CounterRow row, boolean foreseen, boolean exists, long createdNanos) {}

  private final Cache<CounterId, Seen> counters =
      Caches.of(50_000, seen -> 1 + seen.row().details().length() / DETAILS_PER_HINT);
  private final Cache<RequestId, Request> holds = Caches.of(10_000);

  @Nullable Seen counter(CounterId id) {
    return counters.getIfPresent(id);
  }

  /** Returns a hold as this process committed it, once: whoever asks is about to change it. */
  @Nullable Request takeHold(RequestId id) {
    return holds.asMap().remove(id);
  }

  /** Returns whether there was any hint to forget. */
  boolean forget(Set<CounterId> ids) {
    boolean had = !counters.getAllPresent(ids).isEmpty();
    counters.invalidateAll(ids);
    return had;
  }

  void remember(Plan plan, boolean foreseen, boolean durable) {
    long now = System.nanoTime();
    for (Account account : plan.accounts()) {
      CounterRow before = account.before();
      Seen earlier = durable ? null : counter(before.id());
      long created = before.version() == 0 || earlier == null ? now : earlier.createdNanos();
      boolean exists =
          durable
              || (before.version() > 0
                  && (earlier == null || earlier.exists() || now - created > SUSPECT_NANOS));
      counters.put(before.id(), new Seen(account.current(), foreseen, exists, created));
    }
    if (durable && plan.holdsToInsert().size() + plan.holdsToDelete().size() > 0) {
      plan.requests()
          .forEach(
              (id, request) -> {
                if (request.state() == RequestState.HELD
                    && Math.max(request.asked().size(), request.charges().size())
                        <= MAX_HOLD_LINES) {
                  holds.put(id, request);
                } else {
                  holds.invalidate(id);
                }
              });
    }
  }
}
