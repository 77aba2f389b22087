package dev.headroom.internal.schedule;

import dev.headroom.Outcome;
import dev.headroom.OverloadedException;
import dev.headroom.internal.Settings;
import dev.headroom.internal.commit.Ending;
import dev.headroom.internal.commit.RowCache;
import dev.headroom.internal.commit.Strategy;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.plan.Outcomes;
import dev.headroom.internal.plan.Sweep;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterStore;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * Stands in for {@link GroupCommit} round the real scheduler and batches. What a thread would do
 * there is a task here, which the world runs when it likes.
 */
public final class SimulatedNode {
  /** What a run must have met to be worth anything. */
  public enum Event {
    TRANSACTIONS_SIDE_BY_SIDE,
    LOCK_OBSTACLE,
    OBSTACLE_CLEARED,
    CALL_OUT_OF_TURN,
    TIME_OUT_IN_LINE,
    TIME_OUT_AT_OBSTACLE,
    WITHDRAWAL,
    OVERLOAD,
    HOLD_SWEPT,
    LOCKED_STRATEGY,
    CACHE_MISS,
    VERDICT_CHANGED_AFTER_WRITER,
    WRITERS_SIFTED,
    WRITER_STEPPED_ASIDE,
    WAIT_FOR_LIMIT_FUNCTION
  }

  /** Time and threads. */
  public interface World {
    long nanos();

    void later(Runnable task);

    void saw(Event event);
  }

  private final World world;
  private final BatchRun.Context context;
  private final Admission admission;
  private final Scheduler scheduler;
  private boolean workerOnItsWay;
  private int openTransactions;

  public SimulatedNode(CounterStore store, Settings settings, RandomGenerator dice, World world) {
    this.world = world;
    this.context = new BatchRun.Context(store, settings, new RowCache(), world::nanos, () -> {});
    this.admission = new Admission(settings.queueCapacity());
    this.scheduler = new Scheduler(settings, store.isSharded(), admission, dice, this::clear);
  }

  /** Queues the command, and perhaps tries to withdraw it some time later. */
  public CompletableFuture<Outcome> send(Command command, boolean withdraw) {
    CompletableFuture<Outcome> answer = new CompletableFuture<>();
    Call call = new Call(command, context.settings().listener());
    call.onDone = () -> deliver(call, answer);
    call.caller = Runnable::run;
    try {
      scheduler.arrive(call, world.nanos());
    } catch (OverloadedException e) {
      world.saw(Event.OVERLOAD);
      return CompletableFuture.failedFuture(e);
    }
    if (withdraw) {
      world.later(
          () -> {
            if (call.withdraw(new CancellationException())) {
              world.saw(Event.WITHDRAWAL);
            }
          });
    }
    react();
    return answer;
  }

  private void deliver(Call call, CompletableFuture<Outcome> answer) {
    if (answer.isDone()) {
      throw new AssertionError("A call ended twice");
    }
    admission.leave(call);
    try {
      answer.complete(Outcomes.of(call.decision(), call.command));
    } catch (RuntimeException e) {
      if (String.valueOf(e.getMessage()).startsWith("Timed out")) {
        world.saw(call.lastWaitedFor == null ? Event.TIME_OUT_IN_LINE : Event.TIME_OUT_AT_OBSTACLE);
      }
      answer.completeExceptionally(e);
    }
  }

  public void sweep(CounterId counter, int holds) {
    sweep(counter, holds, call -> {});
  }

  private void sweep(CounterId counter, int holds, Consumer<Call> then) {
    Call call = new Call(new Sweep(counter, holds).command(), context.settings().listener());
    call.onDone =
        () -> {
          if (hasSwept(call)) {
            world.saw(Event.HOLD_SWEPT);
          }
          then.accept(call);
        };
    scheduler.arrive(call, world.nanos());
    react();
  }

  private static boolean hasSwept(Call call) {
    try {
      return call.decision() instanceof Decision.Swept swept && !swept.holds().isEmpty();
    } catch (RuntimeException failed) {
      return false;
    }
  }

  public void tick() {
    if (!scheduler.isIdle()) {
      scheduler.tick(world.nanos());
      startProbes();
      react();
    }
  }

  public boolean isIdle() {
    return scheduler.isIdle() && admission.depth() == 0;
  }

  private void react() {
    if (!workerOnItsWay && scheduler.mayStart(world.nanos())) {
      workerOnItsWay = true;
      world.later(
          () -> {
            workerOnItsWay = false;
            takeBatch();
          });
    }
    scheduler.takeDeferred().forEach(Runnable::run);
  }

  private void takeBatch() {
    Batch batch = scheduler.next(world.nanos());
    if (batch != null) {
      world.later(() -> prepare(batch));
    }
    react();
  }

  private void prepare(Batch batch) {
    BatchRun run = new BatchRun(context, batch);
    Result failure = run.prepare();
    if (failure != null) {
      world.later(() -> finish(batch, failure));
      return;
    }
    if (++openTransactions > 1) {
      world.saw(Event.TRANSACTIONS_SIDE_BY_SIDE);
    }
    world.later(
        () -> {
          Result result = run.commit();
          openTransactions--;
          world.later(() -> finish(batch, result));
        });
  }

  private void finish(Batch batch, Result result) {
    sawIf(result.postponed().containsValue(new Decision.OutOfTurn()), Event.CALL_OUT_OF_TURN);
    sawIf(result.isCommitted() && batch.strategy == Strategy.LOCKED, Event.LOCKED_STRATEGY);
    sawIf(result.ending() == Ending.CACHE_MISS, Event.CACHE_MISS);
    sawIf(result.ending() == Ending.VERDICTS_CHANGED, Event.VERDICT_CHANGED_AFTER_WRITER);
    sawIf(result.isCommitted() && !result.writers().troubles().isEmpty(), Event.WRITERS_SIFTED);
    sawIf(result.isCommitted() && batch.level > 0, Event.WRITER_STEPPED_ASIDE);
    scheduler.finished(batch, result, world.nanos());
    startProbes();
    takeBatch();
  }

  private void sawIf(boolean happened, Event event) {
    if (happened) {
      world.saw(event);
    }
  }

  private void startProbes() {
    for (Obstacles.Probe next = scheduler.nextProbe(world.nanos());
        next != null;
        next = scheduler.nextProbe(world.nanos())) {
      Obstacles.Probe probe = next;
      world.later(() -> look(probe));
    }
  }

  private void look(Obstacles.Probe probe) {
    boolean free =
        new LockProbe(context.store(), context.settings())
            .areFree(List.of(probe.obstacle().row), probe.lockWait());
    world.saw(free ? Event.OBSTACLE_CLEARED : Event.LOCK_OBSTACLE);
    world.later(
        () -> {
          scheduler.probed(probe, free, world.nanos());
          startProbes();
          react();
        });
  }

  private void clear(Obstacles.Obstacle obstacle) {
    if (!(obstacle.why instanceof Decision.Backlog backlog)) {
      world.saw(Event.WAIT_FOR_LIMIT_FUNCTION);
      world.later(
          () -> {
            obstacle.first.ask((Decision.NeedsLimits) obstacle.why).join();
            scheduler.cleared(obstacle, world.nanos());
            react();
          });
      return;
    }
    sweep(
        backlog.counter(),
        100,
        call -> {
          if (call.hasMoreToSweep()) {
            clear(obstacle);
          } else {
            scheduler.cleared(obstacle, world.nanos());
            react();
          }
        });
  }
}
