package dev.headroom.internal.engine;

import dev.headroom.RequestState;
import dev.headroom.internal.rules.Account;
import dev.headroom.internal.rules.Plan;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.Key;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What this process last saw of counters and holds. A right hint saves statements, and a wrong one
 * costs some. No verdict rests on a hint.
 */
public final class Hints {
  /** How long a row that a joined call created is suspected of being uncommitted. */
  private static final long SUSPECT_NANOS = TimeUnit.SECONDS.toNanos(1);

  /**
   * A counter as it was last left.
   *
   * @param exists whether its row is known to be committed; locking a row that is not there would,
   *     in a caller's REPEATABLE READ transaction, lock the gap around it
   */
  record Seen(CounterRow row, boolean exists, long createdNanos) {}

  private final Recent<Seen> counters = new Recent<>(50_000);
  private final Recent<Boolean> holds = new Recent<>(20_000);

  @Nullable Seen counter(String tenant, Key key) {
    return counters.get(tenant, key);
  }

  boolean isCommittedHold(String tenant, Key id) {
    return holds.get(tenant, id) != null;
  }

  void committed(String tenant, Plan plan) {
    for (Account account : plan.accounts()) {
      counters.put(tenant, account.before().key(), new Seen(account.after(), true, 0));
    }
    plan.requests()
        .forEach(
            (id, request) -> {
              if (request.state() == RequestState.HELD) {
                holds.put(tenant, id, true);
              }
            });
  }

  /** Notes a row that was left in a caller's transaction, which may yet roll back. */
  void joined(String tenant, CounterRow before, CounterRow after) {
    long now = System.nanoTime();
    Seen earlier = counter(tenant, after.key());
    Seen seen;
    if (before.version() == 0) {
      seen = new Seen(after, false, now);
    } else if (earlier == null
        || earlier.exists()
        || now - earlier.createdNanos() > SUSPECT_NANOS) {
      seen = new Seen(after, true, 0);
    } else {
      seen = new Seen(after, false, earlier.createdNanos());
    }
    counters.put(tenant, after.key(), seen);
  }
}
