package dev.headroom.internal.engine;

import dev.headroom.AsyncHeadroom;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import dev.headroom.internal.queue.Call;
import dev.headroom.internal.rules.Command;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** One tenant's writes as futures. */
final class AsyncView extends Commands<CompletableFuture<Outcome>> implements AsyncHeadroom {
  AsyncView(Engine engine, Scope scope) {
    super(engine, scope);
  }

  @Override
  CompletableFuture<Outcome> run(Operation operation, Supplier<Command> supplier) {
    long started = System.nanoTime();
    try {
      Answer answer =
          new Answer(engine.commits.newCall(scope.tenant(), supplier.get(), started), started);
      engine.commits.submit(answer.call, answer::deliver);
      return answer;
    } catch (RuntimeException e) {
      engine.settings.listener().onFailure(operation, e, System.nanoTime() - started);
      return CompletableFuture.failedFuture(e);
    }
  }

  private final class Answer extends CompletableFuture<Outcome> {
    final Call call;
    private final long started;

    Answer(Call call, long started) {
      this.call = call;
      this.started = started;
    }

    void deliver() {
      Operation operation = call.command().operation();
      Outcome outcome;
      try {
        outcome = Outcomes.of(call.decision(), call.command());
      } catch (RuntimeException e) {
        engine.settings.listener().onFailure(operation, e, System.nanoTime() - started);
        completeExceptionally(e);
        return;
      }
      engine.settings.listener().onOutcome(operation, outcome, System.nanoTime() - started);
      complete(outcome);
    }

    /** A cancelled future must mean that nothing was applied. */
    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
      if (call.withdraw(new CancellationException("Withdrawn from the queue"))) {
        return super.cancel(mayInterruptIfRunning);
      }
      return isCancelled();
    }
  }
}
