package dev.headroom.internal.schedule;

import static java.util.Objects.requireNonNull;

import dev.headroom.NotAppliedException;
import dev.headroom.internal.Work;
import dev.headroom.internal.commit.Strategy;
import dev.headroom.internal.commit.Writers;
import dev.headroom.internal.plan.Command;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one rule for writers. Each run has a time limit, and a call whose writer outlasts it moves up
 * a level, where the limit is four times as long. At level 0 it shares the queues with all other
 * calls. Above that it is in no counter's queue, and shares a batch only with calls of the same
 * writer and level. A new call starts at the level that its writer last needed.
 *
 * <p>A writer is known by its class, since a lambda that captures is a new object for each call.
 */
final class WriterStatistics {
  private static final long FIRST_LIMIT = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long NANOS_PER_CALL = 250_000;

  /**
   * After a writer has read a balance that proved wrong, so many batches lock before they write.
   */
  private static final int LOCKED_BATCHES = 16;

  /**
   * A writer that has failed so often in a row for one tenant has only a few calls accepted at
   * once.
   */
  private static final int FAILURES_TO_REFUSE = 256;

  private static final int CALLS_WHILE_FAILING = 16;

  /**
   * A writer's calls are split among more batches while a batch spends over this many times as long
   * on writing as on the rest, and among fewer otherwise. The rest includes the wait for counters,
   * so instances that share a counter each use fewer batches.
   */
  private static final double WRITING_TO_REST = 2.5;

  private static final int FEW_CALLS = 16;

  /**
   * If rows of a writer block twice within this time, its calls are batched apart for as long. Each
   * such batch waits out its limit, and other calls must not keep sharing that wait.
   */
  private static final long BLOCKING_NANOS = TimeUnit.SECONDS.toNanos(2);

  private static final class WriterState {
    int level;
    double batches = 1;
    int lockedBatches;
    int blockedRuns;
    long blockedAt;
  }

  /** One writer's failures since its last success, for one tenant. */
  static final class Streak {
    private int failures;
    private int accepted;
    private @Nullable Throwable last;

    void callEnded() {
      accepted--;
    }
  }

  private static final WriterState UNKNOWN = new WriterState();

  private final Map<Class<?>, WriterState> states = new WeakHashMap<>();
  private final long longestLimit;

  WriterStatistics(Duration timeout) {
    longestLimit = Math.max(FIRST_LIMIT, timeout.toNanos() / 3);
  }

  static List<Class<?>> writersOf(Command command) {
    List<Class<?>> writers = new ArrayList<>(command.attachments().size());
    command
        .attachments()
        .forEach(attached -> writers.add(Work.kindOf(attached.writer(), attached.value())));
    return writers;
  }

  int levelOf(Call call) {
    int level = call.writerLevel;
    for (Class<?> writer : call.writers) {
      level = Math.max(level, states.getOrDefault(writer, UNKNOWN).level);
    }
    return level;
  }

  /** Returns among how many batches at once the calls with this one's writers are best split. */
  int batchesFor(Call call, int underWay) {
    if (underWay <= FEW_CALLS) {
      return 1;
    }
    int batches = 1;
    for (Class<?> writer : call.writers) {
      batches = Math.max(batches, (int) states.getOrDefault(writer, UNKNOWN).batches);
    }
    return Math.min(batches, SlowWriterQueues.SIDE_BY_SIDE);
  }

  /** Returns whether the rows of one of its writers keep blocking. */
  boolean keepsBlocking(Call call, long now) {
    for (Class<?> writer : call.writers) {
      WriterState state = states.getOrDefault(writer, UNKNOWN);
      if (state.blockedRuns > 1 && now - state.blockedAt < BLOCKING_NANOS) {
        return true;
      }
    }
    return false;
  }

  private static void noteBlocked(WriterState state, long now) {
    state.blockedRuns =
        now - state.blockedAt < BLOCKING_NANOS ? Math.min(2, state.blockedRuns + 1) : 1;
    state.blockedAt = now;
  }

  int above(int level) {
    return limit(level, 0).toNanos() < longestLimit ? level + 1 : Math.max(1, level);
  }

  Duration limit(int level, int calls) {
    return Duration.ofNanos(
        Math.min(longestLimit, FIRST_LIMIT << (2 * level)) + NANOS_PER_CALL * calls);
  }

  /**
   * Returns whether the batch should lock first. Only quick writers may keep others from a counter
   * so.
   */
  boolean needLock(Batch batch) {
    if (batch.level == 0 && !states.isEmpty()) {
      for (Call call : batch.calls) {
        for (Class<?> writer : call.writers) {
          WriterState state = states.get(writer);
          if (state != null && state.lockedBatches > 0) {
            state.lockedBatches--;
            return true;
          }
        }
      }
    }
    return false;
  }

  /** Takes note of a batch that has ended now, while so many calls were under way. */
  void learn(Batch batch, Result result, long now, int underWay) {
    long nanos = now - batch.startedAt;
    Writers.Report report = result.writers();
    if (!report.written().isEmpty() && underWay > FEW_CALLS) {
      double ratio = (double) report.nanos() / Math.max(1, nanos - report.nanos());
      double direction = Math.min(1, ratio / WRITING_TO_REST - 1);
      // A batch counts by its share of the calls, or those of one call would outvote the others.
      double change = direction * Math.min(1, (double) report.written().size() / underWay);
      boolean maySplit = result.isCommitted() && batch.strategy == Strategy.OPTIMISTIC;
      Set<WriterState> writers = new HashSet<>();
      report.written().forEach(command -> update(command, writers::add));
      for (WriterState writer : writers) {
        double wanted = maySplit ? Math.max(1, writer.batches + change) : 1;
        writer.batches = Math.min(wanted, SlowWriterQueues.SIDE_BY_SIDE + 1);
      }
    }
    if (report.readCachedOutcome()) {
      batch.calls.forEach(
          call -> update(call.command, state -> state.lockedBatches = LOCKED_BATCHES));
    }
    List<Command> late =
        report.troubles().keySet().stream()
            .filter(command -> report.troubles().get(command) instanceof Writers.Late)
            .toList();
    if (batch.limitLevel == 0 && !report.written().isEmpty()) {
      Set<WriterState> blocked = new HashSet<>(0);
      late.forEach(command -> update(command, blocked::add));
      blocked.forEach(state -> noteBlocked(state, now));
    }
    if (batch.level > 0 && !report.written().isEmpty()) {
      int needed = levelFor(report.nanos(), report.written().size());
      report.written().forEach(command -> update(command, state -> state.level = needed));
    } else if (late.size() > 1 && report.written().isEmpty()) {
      // One late call may be its own row's fault.
      late.forEach(command -> update(command, state -> state.level = above(batch.level)));
    }
    for (Call call : batch.calls) {
      Map<Class<?>, Streak> streaks = requireNonNull(call.tenant).failingWriters;
      if (report.troubles().get(call.command) instanceof Writers.Threw threw) {
        for (Class<?> writer : call.writers) {
          Streak streak = streaks.computeIfAbsent(writer, w -> new Streak());
          streak.failures++;
          streak.last = threw.cause();
        }
      } else if (!streaks.isEmpty() && call.isDone() && !report.written().isEmpty()) {
        call.writers.forEach(streaks::remove);
      }
    }
  }

  private int levelFor(long nanos, int calls) {
    int level = 0;
    while (limit(level, calls).toNanos() < 2 * nanos && above(level) > level) {
      level++;
    }
    return level;
  }

  private void update(Command command, Consumer<WriterState> change) {
    writersOf(command)
        .forEach(writer -> change.accept(states.computeIfAbsent(writer, w -> new WriterState())));
  }

  /**
   * Throws if the call's writer keeps failing, and enough of its calls are on their way to tell
   * when it stops.
   */
  static @Nullable Streak refuseIfFailing(Call call, Tenant tenant) {
    for (int i = 0; i < call.writers.size() && !tenant.failingWriters.isEmpty(); i++) {
      Streak streak = tenant.failingWriters.get(call.writers.get(i));
      if (streak != null && streak.failures >= FAILURES_TO_REFUSE) {
        if (streak.accepted >= CALLS_WHILE_FAILING) {
          throw new NotAppliedException(
              "The writer has failed for its last %s calls (%s). Nothing was changed"
                  .formatted(streak.failures, streak.last),
              streak.last);
        }
        return streak;
      }
    }
    return null;
  }

  static void countAccepted(@Nullable Streak streak) {
    if (streak != null) {
      streak.accepted++;
    }
  }
}
