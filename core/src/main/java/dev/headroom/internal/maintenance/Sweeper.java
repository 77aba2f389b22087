package dev.headroom.internal.maintenance;

import dev.headroom.internal.Settings;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.plan.Sweep;
import dev.headroom.internal.scan.Scans;
import dev.headroom.internal.schedule.Call;
import dev.headroom.internal.schedule.GroupCommit;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.RequestId;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Visits the counters on which a hold may be due. It sends them through group commit like any other
 * call, which is what keeps a locked or damaged one from holding up the rest.
 */
final class Sweeper {
  private static final Logger log = LoggerFactory.getLogger(Sweeper.class);
  private static final int MAX_PASSED_OVER = 5_000;
  private static final int MAX_ROUNDS = 20;

  private final Scans scans;
  private final GroupCommit commits;
  private final Settings settings;

  /** Counters that could not be swept. They are tried again once all others have been. */
  private final Set<CounterId> passedOver = ConcurrentHashMap.newKeySet();

  private final AtomicReference<@Nullable String> lastFailure = new AtomicReference<>();
  private volatile boolean hasMore;

  Sweeper(CounterStore store, GroupCommit commits, Settings settings) {
    this.scans = new Scans(store);
    this.commits = commits;
    this.settings = settings;
  }

  boolean hasMore() {
    return hasMore;
  }

  int sweep() {
    long now = settings.now();
    long oldest = now;
    Set<RequestId> expired = new HashSet<>();
    int left = settings.sweepChunk();
    boolean more = true;
    // Counters whose holds were all confirmed have nothing to give back, and do not count.
    for (int round = 0; more && left > 0 && round < MAX_ROUNDS; round++) {
      int chunk = settings.sweepChunk();
      List<CounterRow> rows =
          scans.read(reader -> reader.scanDueCounters(now, chunk + passedOver.size()));
      List<CounterId> due =
          rows.stream()
              .map(CounterRow::id)
              .filter(id -> !passedOver.contains(id))
              .limit(chunk)
              .sorted()
              .toList();
      if (due.isEmpty()) {
        more = false;
        break;
      }
      int max = left;
      List<HoldRow> holds = scans.read(reader -> reader.holds(due, Long.MIN_VALUE, now, max));
      SortedMap<CounterId, Integer> counts = new TreeMap<>();
      due.stream()
          .filter(id -> holds.size() < max || id.compareTo(holds.get(max - 1).counter()) <= 0)
          .forEach(id -> counts.put(id, 0));
      for (HoldRow hold : holds) {
        counts.merge(hold.counter(), 1, Integer::sum);
        oldest = Math.min(oldest, hold.expiresAt());
      }
      sweep(counts, expired);
      left -= holds.size();
      more = left == 0 || due.size() == chunk;
    }
    hasMore = more;
    if (!more || passedOver.size() > MAX_PASSED_OVER) {
      passedOver.clear();
    }
    settings.listener().onSweep(Duration.of(now - oldest, ChronoUnit.MICROS));
    return expired.size();
  }

  private void sweep(Map<CounterId, Integer> counts, Set<RequestId> expired) {
    List<Sweep> sweeps =
        counts.entrySet().stream()
            .map(count -> new Sweep(count.getKey(), count.getValue()))
            .toList();
    List<CompletableFuture<Call>> ends = commits.sweep(sweeps);
    for (int i = 0; i < sweeps.size(); i++) {
      try {
        if (ends.get(i).get().decision() instanceof Decision.Swept swept) {
          expired.addAll(swept.holds());
          continue;
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return;
      } catch (ExecutionException | RuntimeException e) {
        // The same counter fails in every sweep, so only a new kind of failure is worth a warning.
        boolean news = !Objects.equals(e.getMessage(), lastFailure.getAndSet(e.getMessage()));
        log.atLevel(news ? Level.WARN : Level.DEBUG).setCause(e).log("Could not expire a hold");
      }
      passedOver.add(sweeps.get(i).counter());
    }
  }
}
