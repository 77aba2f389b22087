package dev.headroom.internal.queue;

import dev.headroom.NotAppliedException;
import dev.headroom.internal.Settings;
import dev.headroom.internal.rules.Command;
import dev.headroom.internal.rules.Decision;
import dev.headroom.internal.transaction.Hints;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.Key;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs commands on their own: concurrent calls share one transaction, and so one disk sync. */
public final class GroupCommit {
  private static final Logger log = LoggerFactory.getLogger(GroupCommit.class);
  private static final long GATHER_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  private final CounterStore store;
  private final Settings settings;
  private final Hints hints;
  private final Admission admission;
  private final Scheduler scheduler;
  private final SlowLane slowLane;
  private final Callbacks callbacks = new Callbacks();

  /** Blocking callers that have their answer and have not yet been given a processor. */
  private final AtomicInteger waking = new AtomicInteger();

  public GroupCommit(CounterStore store, Settings settings, Hints hints) {
    this.store = store;
    this.settings = settings;
    this.hints = hints;
    this.admission = new Admission(settings.queueCapacity());
    this.scheduler = new Scheduler(settings, this::runBatch);
    this.slowLane = new SlowLane(scheduler, new LockProbe(store), settings.timeout());
  }

  public Call newCall(String tenant, Command command, long startedNanos) {
    long deadline = startedNanos + settings.timeout().toNanos();
    return new Call(tenant, command, deadline, settings.listener());
  }

  /** Runs the command and waits. An interrupt withdraws it only if it has not left the queue. */
  public Decision run(String tenant, Command command, long startedNanos) {
    Call call = newCall(tenant, command, startedNanos);
    Thread caller = Thread.currentThread();
    if (caller.isInterrupted()) {
      throw interrupted();
    }
    call.whenDone(
        () -> {
          waking.incrementAndGet();
          LockSupport.unpark(caller);
        });
    admission.enter(call);
    scheduler.add(call);
    boolean interrupted = false;
    while (!call.isDone()) {
      LockSupport.park(call);
      if (Thread.interrupted()) {
        interrupted = true;
        call.withdraw(interrupted());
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

  private static NotAppliedException interrupted() {
    return new NotAppliedException("The caller was interrupted. Nothing was changed", null);
  }

  /** Queues the call, and runs {@code whenDone} on a callback thread once it has ended. */
  public void submit(Call call, Runnable whenDone) {
    Runnable deliver =
        () -> {
          admission.leave(call);
          whenDone.run();
        };
    call.whenDone(() -> callbacks.execute(deliver));
    admission.enter(call);
    scheduler.add(call);
  }

  public int depth() {
    return admission.depth();
  }

  private void runBatch(Batch batch) {
    try {
      BatchRun.Context context =
          new BatchRun.Context(
              store,
              settings,
              hints,
              batch.queue.tenant,
              batch.blocked,
              batch.relay,
              () -> scheduler.strand(batch));
      new BatchRun(context, batch.calls, batch.patience(), (calls, key) -> park(batch, calls, key))
          .run();
    } catch (Throwable e) {
      log.error("A batch failed unexpectedly", e);
      batch.calls.stream().filter(c -> !c.parked).forEach(c -> c.fail("The batch failed", e));
    } finally {
      batch.relay.finish();
    }
    if (batch.calls.size() > 1) {
      letCallersWake();
    }
  }

  /**
   * Callers that were just answered often call again at once. If the next batch left before they
   * had a processor, callers would split into two halves that each wait out the other's commit.
   */
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on it.
  private void letCallersWake() {
    long deadline = System.nanoTime() + GATHER_NANOS;
    while (waking.get() > 0 && deadline - System.nanoTime() > 0) {
      Thread.yield();
    }
  }

  private void park(Batch batch, List<Call> calls, Key key) {
    Blockage blockage = scheduler.park(batch, calls, key);
    if (blockage != null) {
      slowLane.watch(blockage);
    }
  }

  /** Every accepted call ends by its deadline, so that bounds the wait. */
  public void close() {
    Duration wait = settings.timeout().plusSeconds(1);
    admission.closeAndDrain(wait);
    slowLane.stop();
    scheduler.stop();
    callbacks.stop(wait);
  }
}
