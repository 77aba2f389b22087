package dev.headroom.internal.audit;

import dev.headroom.NotAppliedException;
import dev.headroom.Operation;
import dev.headroom.internal.Settings;
import dev.headroom.internal.queue.Call;
import dev.headroom.internal.queue.GroupCommit;
import dev.headroom.internal.rules.Command;
import dev.headroom.internal.rules.Decision;
import dev.headroom.internal.transaction.Failures;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.HoldRow;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Expires due holds by sending them through group commit like any other call, which is what keeps a
 * locked or damaged one from holding up the rest.
 */
final class Sweeper {
  private static final Logger log = LoggerFactory.getLogger(Sweeper.class);
  private static final long POLL_NANOS = 500_000;

  private final CounterStore store;
  private final GroupCommit commits;
  private final Settings settings;

  /** Where a full chunk ended. Going on from there gets past holds that cannot be expired. */
  private volatile @Nullable HoldRow cursor;

  private final AtomicReference<@Nullable String> lastFailure = new AtomicReference<>();

  Sweeper(CounterStore store, GroupCommit commits, Settings settings) {
    this.store = store;
    this.commits = commits;
    this.settings = settings;
  }

  boolean hasMore() {
    return cursor != null;
  }

  int sweep() {
    long now = settings.now();
    HoldRow after = cursor;
    List<HoldRow> due = due(now, after);
    if (due.isEmpty() && after != null) {
      due = due(now, null);
    }
    cursor = due.size() == settings.sweepChunk() ? due.get(due.size() - 1) : null;
    int expired = 0;
    for (Call call : submit(due)) {
      expired += isExpired(call) ? 1 : 0;
    }
    long lag = due.isEmpty() ? 0 : now - due.get(0).expiresAt();
    settings.listener().onSweep(Duration.of(lag, ChronoUnit.MICROS));
    return expired;
  }

  private List<HoldRow> due(long now, @Nullable HoldRow after) {
    return Failures.read(
        store, false, reader -> reader.scanDueHolds(now, after, settings.sweepChunk()));
  }

  private List<Call> submit(List<HoldRow> due) {
    List<Call> calls = new ArrayList<>();
    Set<List<Object>> holds = new HashSet<>();
    for (HoldRow row : due) {
      if (holds.add(List.of(row.tenant(), row.requestId()))) {
        Call call =
            commits.newCall(
                row.tenant(), Command.step(Operation.EXPIRE, row.requestId()), System.nanoTime());
        try {
          commits.submit(call, () -> {});
        } catch (NotAppliedException full) {
          break;
        }
        calls.add(call);
      }
    }
    return calls;
  }

  private boolean isExpired(Call call) {
    while (!call.isDone() && !Thread.currentThread().isInterrupted()) {
      if (call.isParked()) {
        call.withdraw(new NotAppliedException("The hold is locked", null));
      }
      LockSupport.parkNanos(call.isDone() ? 0 : POLL_NANOS);
    }
    try {
      return call.isDone()
          && call.decision() instanceof Decision.Answer answer
          && answer.verdict().isApplied();
    } catch (RuntimeException e) {
      // The same hold fails in every sweep, so only a new kind of failure is worth a warning.
      boolean news =
          !call.isParked()
              && !Objects.equals(e.getMessage(), lastFailure.getAndSet(e.getMessage()));
      log.atLevel(news ? Level.WARN : Level.DEBUG).setCause(e).log("Could not expire a hold");
      return false;
    }
  }
}
