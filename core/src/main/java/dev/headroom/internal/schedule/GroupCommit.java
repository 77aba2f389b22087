package dev.headroom.internal.schedule;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.headroom.NotAppliedException;
import dev.headroom.internal.GrowingPool;
import dev.headroom.internal.InWriter;
import dev.headroom.internal.Settings;
import dev.headroom.internal.Threads;
import dev.headroom.internal.commit.Ending;
import dev.headroom.internal.commit.RowCache;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.plan.Sweep;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the calls that commit on their own. Concurrent calls share one transaction, and so one disk
 * sync. This class has the threads; the {@link Scheduler} makes every decision.
 */
public final class GroupCommit {
  private static final Logger log = LoggerFactory.getLogger(GroupCommit.class);
  private static final long TICK_MILLIS = 10;
  private static final long GATHER_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
  private static final int BACKLOG_CHUNK = 2_000;

  private final Settings settings;
  private final BatchRun.Context context;
  private final Supplier<Optional<StoreException>> outage;
  private final boolean canUndoWriters;
  private final Admission admission;
  private final Scheduler scheduler;
  private final GrowingPool callbacks;
  private final ExecutorService workers =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          Threads.IDLE.toNanos(),
          TimeUnit.NANOSECONDS,
          new SynchronousQueue<>(),
          Threads.named("commit"),
          new ThreadPoolExecutor.DiscardPolicy());
  private final ScheduledExecutorService timer = Threads.timer("tick", 1);

  /** Blocking callers that have their answer and have not yet been given a processor. */
  private final AtomicInteger waking = new AtomicInteger();

  @GuardedBy("scheduler")
  private boolean workerOnItsWay;

  @GuardedBy("scheduler")
  private boolean ticking;

  /**
   * Starts no thread until the first call.
   *
   * @param canUndoWriters whether a rollback of the store undoes what a writer has done
   */
  public GroupCommit(
      CounterStore store, Settings settings, RowCache cache, boolean canUndoWriters) {
    this.canUndoWriters = canUndoWriters;
    this.settings = settings;
    this.context =
        new BatchRun.Context(store, settings, cache, System::nanoTime, () -> tell(now -> {}));
    this.outage = store::outage;
    this.admission = new Admission(settings.queueCapacity());
    this.scheduler =
        new Scheduler(settings, store.isSharded(), admission, new SplittableRandom(), this::clear);
    this.callbacks = new GrowingPool("callback", settings.queueCapacity(), settings.executor());
  }

  /**
   * Runs the command and waits. An interrupt withdraws only a call that takes room, and only while
   * it is queued. Other calls go on, since an interrupted task often releases or settles as it
   * ends.
   */
  public Decision run(Command command) {
    InWriter.refuseWrite();
    Thread caller = Thread.currentThread();
    boolean interruptible = command.op().onlyTakes();
    if (interruptible && caller.isInterrupted()) {
      throw interrupted();
    }
    Call call = newCall(command);
    call.blocks = true;
    Queue<Runnable> limitFunctions = new ConcurrentLinkedQueue<>();
    if (!settings.callersTransaction().getAsBoolean()) {
      call.caller =
          run -> {
            limitFunctions.add(run);
            LockSupport.unpark(caller);
          };
    }
    call.onDone =
        () -> {
          waking.incrementAndGet();
          LockSupport.unpark(caller);
        };
    tell(now -> scheduler.arrive(call, now));
    boolean interrupted = false;
    while (!call.isDone() || !limitFunctions.isEmpty()) {
      Runnable function = limitFunctions.poll();
      if (function != null) {
        function.run();
      } else {
        LockSupport.park(call);
      }
      if (Thread.interrupted()) {
        interrupted = true;
        if (interruptible) {
          call.withdraw(interrupted());
        }
      }
    }
    admission.leave(call);
    waking.decrementAndGet();
    if (interrupted) {
      caller.interrupt();
    }
    try {
      return call.decision();
    } catch (RuntimeException e) {
      e.fillInStackTrace();
      throw e;
    }
  }

  private Call newCall(Command command) {
    Call call = new Call(command, settings.listener());
    call.outage = outage;
    // A writer that cannot be undone must run once, and so only when its verdict is certain.
    if (command.hasWriter() && !canUndoWriters) {
      call.maxBatchCalls = 1;
      call.needsLock = true;
    }
    return call;
  }

  private static NotAppliedException interrupted() {
    return new NotAppliedException("The caller was interrupted. Nothing was changed", null);
  }

  /**
   * Queues the command. Once its call has ended, that is passed to {@code whenDone} on a callback
   * thread.
   */
  public Call submit(Command command, Consumer<Call> whenDone) {
    InWriter.refuseWrite();
    Call call = newCall(command);
    Object group = command.items().isEmpty() ? command.tenant() : command.items().get(0).id();
    call.onDone =
        () ->
            callbacks.execute(
                group,
                () -> {
                  admission.leave(call);
                  whenDone.accept(call);
                });
    tell(now -> scheduler.arrive(call, now));
    return call;
  }

  /**
   * Queues the sweeps together. A sweep of a counter that another transaction has locked ends as
   * postponed.
   */
  public List<CompletableFuture<Call>> sweep(List<Sweep> sweeps) {
    if (workers.isShutdown()) {
      throw new NotAppliedException("Headroom is closed. Nothing was changed", null);
    }
    List<CompletableFuture<Call>> ends = new ArrayList<>();
    tell(
        now -> {
          for (Sweep sweep : sweeps) {
            Call call = newCall(sweep.command());
            CompletableFuture<Call> end = new CompletableFuture<>();
            call.onDone = () -> end.complete(call);
            scheduler.arrive(call, now);
            ends.add(end);
          }
        });
    return ends;
  }

  public int depth() {
    return admission.depth();
  }

  /** Gives the scheduler an event, and starts whatever that has made possible. */
  @SuppressWarnings("FutureReturnValueIgnored") // The tick is stopped with its executor.
  private void tell(LongConsumer event) {
    boolean needsWorker;
    List<Runnable> deferred;
    synchronized (scheduler) {
      long now = System.nanoTime();
      event.accept(now);
      needsWorker = !workerOnItsWay && scheduler.mayStart(now);
      workerOnItsWay |= needsWorker;
      deferred = scheduler.takeDeferred();
      if (!ticking) {
        ticking = true;
        timer.schedule(this::tick, TICK_MILLIS, TimeUnit.MILLISECONDS);
      }
    }
    if (needsWorker) {
      workers.execute(this::work);
    }
    deferred.forEach(Runnable::run);
  }

  private void tick() {
    synchronized (scheduler) {
      ticking = false;
      if (scheduler.isIdle()) {
        return;
      }
    }

    tell(
        now -> {
          scheduler.tick(now);
          startProbes(now);
        });
  }

  @SuppressWarnings("GuardedBy") // Events run under the monitor.
  private void work() {
    AtomicReference<@Nullable Batch> next = new AtomicReference<>();
    tell(
        now -> {
          workerOnItsWay = false;
          next.set(scheduler.next(now));
        });
    workFrom(next.get());
  }

  private void workFrom(@Nullable Batch first) {
    AtomicReference<@Nullable Batch> next = new AtomicReference<>(first);
    for (Batch batch = first; batch != null; batch = next.get()) {
      Batch done = batch;
      Result result = runAndAnswer(done);
      tell(
          now -> {
            scheduler.finished(done, result, now);
            next.set(scheduler.next(now));
            startProbes(now);
          });
    }
  }

  private Result runAndAnswer(Batch batch) {
    try {
      Result result = new BatchRun(context, batch).run();
      awaitWokenCallers(batch);
      return result;
    } catch (Throwable e) {
      log.error("A batch of {} calls ended unexpectedly", batch.calls.size(), e);
      // These may have been committed, and another run could apply them again.
      batch.calls.stream()
          .filter(Call::isCommitting)
          .forEach(call -> call.fail("The batch ended unexpectedly", e));
      return Result.of(Ending.FAILED, e);
    }
  }

  /**
   * Callers that were just answered often call again at once. If the next batch left before they
   * had a processor, callers would split into two halves that each wait out the other's commit.
   */
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on it.
  private void awaitWokenCallers(Batch batch) {
    long deadline = System.nanoTime() + GATHER_NANOS;
    while (batch.calls.size() > 1 && waking.get() > 0 && deadline - System.nanoTime() > 0) {
      Thread.yield();
    }
  }

  private void startProbes(long now) {
    for (Obstacles.Probe next = scheduler.nextProbe(now);
        next != null;
        next = scheduler.nextProbe(now)) {
      Obstacles.Probe probe = next;
      workers.execute(
          () -> {
            boolean free =
                new LockProbe(context.store(), settings)
                    .areFree(List.of(probe.obstacle().row), probe.lockWait());
            tell(
                later -> {
                  scheduler.probed(probe, free, later);
                  startProbes(later);
                });
          });
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Either one always completes, and in bounded time.
  private void clear(Obstacles.Obstacle obstacle) {
    Runnable cleared = () -> tell(now -> scheduler.cleared(obstacle, now));
    if (obstacle.why instanceof Decision.NeedsLimits needs) {
      obstacle.first.ask(needs).thenRun(cleared);
    } else if (!workers.isShutdown()) {
      sweep(List.of(new Sweep((CounterId) obstacle.row, BACKLOG_CHUNK)))
          .get(0)
          .thenAccept(
              call -> {
                if (call.hasMoreToSweep()) {
                  clear(obstacle);
                } else {
                  cleared.run();
                }
              });
    }
  }

  public void refuseNewCalls() {
    admission.closeAndDrain(Duration.ZERO);
  }

  /** Every accepted call ends by its deadline, so that bounds the wait. */
  public void close() {
    Duration wait = settings.timeout().plusSeconds(1);
    admission.closeAndDrain(wait);

    Threads.stop(workers);
    Threads.stop(timer);
    callbacks.stop(wait);
  }
}
