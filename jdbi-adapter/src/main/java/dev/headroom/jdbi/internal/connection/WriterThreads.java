package dev.headroom.jdbi.internal.connection;

import dev.headroom.internal.InWriter;
import dev.headroom.internal.Threads;
import dev.headroom.internal.Work;
import dev.headroom.jdbi.WriterScope;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreWriter;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Runs callers' writers on threads of their own. A writer may never return, and its batch must go
 * on without it.
 */
final class WriterThreads {
  /** Each is a thread that an interrupt has not brought back. */
  private static final int MAX_STUCK = 16;

  private static final long GRACE_MILLIS = 3;

  private static final class Run {
    final Set<Class<?>> writers;
    volatile @Nullable Thread thread;
    volatile boolean givenUp;

    Run(Set<Class<?>> writers) {
      this.writers = writers;
    }
  }

  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("writer"));
  private final Set<Run> running = ConcurrentHashMap.newKeySet();
  private volatile WriterScope scope = WriterRuns.NO_SCOPE;

  WriterScope scope() {
    return scope;
  }

  void runIn(WriterScope scope) {
    this.scope = scope;
  }

  /** Hands the calls to their writers, and throws unless all that they did can commit. */
  void run(
      Map<StoreWriter<?>, List<StoreWriter.Decided>> calls,
      WriterConnection loan,
      BorrowedConnection borrowed,
      Duration limit) {
    Set<Class<?>> kinds = new HashSet<>();
    calls.forEach(
        (writer, handed) -> handed.forEach(call -> kinds.add(Work.kindOf(writer, call.value()))));
    refuseIfStuck(kinds);
    Run run = new Run(kinds);
    Callable<?> writers = scope.prepare(loan.connection(), WriterRuns.of(calls, loan));
    Future<?> task =
        threads.submit(
            () -> {
              run.thread = Thread.currentThread();
              running.add(run);
              try {
                InWriter.during(() -> loan.run(writers, borrowed::failInWriter));
              } finally {
                running.remove(run);
              }
            });
    try {
      await(task, limit);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof StoreException known
          ? known
          : new StoreException(StoreException.Kind.OTHER, "The writer failed", e.getCause());
    } catch (TimeoutException e) {
      throw giveUp(
          run, task, loan, borrowed, "The writer took more than " + limit.toMillis() + " ms");
    } catch (InterruptedException e) {
      StoreException stopped =
          giveUp(run, task, loan, borrowed, "Headroom was closed while the writer ran");
      Thread.currentThread().interrupt();
      throw stopped;
    }
  }

  private static void await(Future<?> task, Duration limit)
      throws ExecutionException, InterruptedException, TimeoutException {
    try {
      task.get(limit.toNanos(), TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      // The time may have gone in a pause of the whole JVM.
      task.get(GRACE_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private static StoreException giveUp(
      Run run, Future<?> task, WriterConnection loan, BorrowedConnection borrowed, String why) {
    run.givenUp = true;
    TimeoutException late = new TimeoutException(why);
    Thread thread = run.thread;
    if (thread != null) {
      late.setStackTrace(thread.getStackTrace());
    }
    try {
      if (!loan.takeBack(borrowed::failInWriter)) {
        borrowed.discard();
      }
    } finally {
      // Only now, since an interrupt within a driver may break the connection.
      task.cancel(true);
    }
    return new StoreException(StoreException.Kind.LOCKED, why, late);
  }

  private void refuseIfStuck(Set<Class<?>> writers) {
    if (running.size() < MAX_STUCK) {
      return;
    }
    for (Class<?> writer : writers) {
      long stuck =
          running.stream().filter(run -> run.givenUp && run.writers.contains(writer)).count();
      if (stuck >= MAX_STUCK) {
        String why = "The writer has not returned from " + MAX_STUCK + " earlier runs";
        throw new StoreException(StoreException.Kind.OTHER, why, new IllegalStateException(why));
      }
    }
  }

  void close() {
    threads.shutdownNow();
    Threads.await(threads, Duration.ofMillis(100));
  }
}
