package dev.headroom.simulation;

import dev.headroom.Outcome;
import dev.headroom.StoreHeadroom;
import dev.headroom.contract.MutableClock;
import dev.headroom.model.Call;
import dev.headroom.model.Workload;
import dev.headroom.spi.CounterStore;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** The real engine, with a clock and faults of its own, behind a gate. */
final class Node implements AutoCloseable {
  final MutableClock clock = new MutableClock(Workload.START);
  final Gate gate = new Gate();
  final StoreHeadroom headroom;

  Node(CounterStore shared, Faults faults, UnaryOperator<CounterStore> sabotage) {
    CounterStore faulty =
        new InterceptedStore(
            shared,
            patience -> {
              gate.arrive();
              return faults.nextTransaction(patience);
            });
    headroom =
        StoreHeadroom.builder(sabotage.apply(faulty))
            .clock(clock)
            .timeout(Duration.ofHours(1))
            .maxTransactions(1)
            .sweeper(false)
            .sweepChunk(1)
            .build();
  }

  /** Queues the call, and perhaps tries to withdraw it again. */
  CompletableFuture<History.Exchange> send(Call call, boolean withdraw) {
    gate.callSent();
    CompletableFuture<Outcome> future = call.on(headroom.async());
    CompletableFuture<History.Exchange> exchange =
        future.handle(
            (outcome, failure) -> {
              gate.callAnswered();
              return History.Exchange.of(call, outcome, failure);
            });
    gate.awaitRest();
    if (withdraw) {
      future.cancel(false);
    }
    return exchange;
  }

  /** A sweep blocks the driver, so the gate is open. With one hold, its batch cannot vary. */
  void sweep() {
    gate.setOpen(true);
    headroom.maintenance().sweep();
    gate.setOpen(false);
  }

  @Override
  public void close() {
    gate.setOpen(true);
    headroom.close();
  }
}
