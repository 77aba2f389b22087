package dev.headroom.internal.engine;

import dev.headroom.AsyncHeadroom;
import dev.headroom.CallListener;
import dev.headroom.Outcome;
import dev.headroom.Write;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.schedule.Call;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One tenant's writes as futures. */
record AsyncView(Engine engine, String tenant) implements AsyncHeadroom {
  @Override
  public CompletableFuture<Outcome> submit(Write write) {
    long started = System.nanoTime();
    Command command = engine.command(write, tenant, started);
    engine.begin(command, CallListener.Mode.ASYNC);
    OutcomeFuture future = new OutcomeFuture();
    try {
      future.call =
          engine.commits.submit(command, call -> deliver(future, command, call::decision, started));
    } catch (RuntimeException refusal) {
      deliver(
          future,
          command,
          () -> {
            throw refusal;
          },
          started);
    }
    return future;
  }

  private void deliver(
      OutcomeFuture future, Command command, Supplier<Decision> decision, long started) {
    future.call = null;
    try {
      future.complete(engine.end(command, decision, started, null));
    } catch (RuntimeException e) {
      future.completeExceptionally(e);
    }
  }

  @Override
  public AsyncHeadroom with(Runnable work, Consumer<Outcome.Rejected> ifRejected) {
    engine.requireWorkHost();
    return AsyncHeadroom.super.with(work, ifRejected);
  }

  private static final class OutcomeFuture extends CompletableFuture<Outcome> {
    /**
     * Cleared when the call ends, so that a future which the caller keeps does not keep the call
     * alive.
     */
    volatile @Nullable Call call;

    /** A cancelled future must mean that nothing was applied. */
    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
      Call waiting = call;
      if (waiting != null
          && waiting.withdraw(new CancellationException("Withdrawn from the queue"))) {
        return super.cancel(mayInterruptIfRunning);
      }
      return isCancelled();
    }
  }
}
