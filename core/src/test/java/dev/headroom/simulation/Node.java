package dev.headroom.simulation;

import dev.headroom.Operation;
import dev.headroom.contract.MutableClock;
import dev.headroom.internal.Settings;
import dev.headroom.internal.TestSettings;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Commands;
import dev.headroom.internal.schedule.SimulatedNode;
import dev.headroom.model.Call;
import dev.headroom.model.Workload;
import dev.headroom.spi.CounterStore;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** One instance of the library, with a clock and settings of its own. */
final class Node {
  final MutableClock clock = new MutableClock(Workload.START);
  final SimulatedNode engine;

  private final CounterStore store;
  private final Settings settings;
  private final Commands commands;

  Node(CounterStore store, RandomGenerator dice, Agenda agenda) {
    this.store = store;
    settings =
        TestSettings.of(clock, dice.nextInt(24, 80), dice.nextInt(2, 40), dice.nextInt(1, 6));
    commands = new Commands(settings);
    engine = new SimulatedNode(store, settings, dice, agenda);
  }

  CompletableFuture<History.Exchange> send(Call call, boolean withdraw, Consumer<Command> prepare) {
    Command command = call.on(commands.of(""));
    if (call.operation() == Operation.CONSUME) {
      // Only a note tells one from another in the history.
      command.note(call.id());
    }
    prepare.accept(command);
    return engine
        .send(command, withdraw)
        .handle((outcome, failure) -> History.Exchange.of(call, outcome, failure));
  }

  void sweep(int holds) {
    store
        .read(reader -> reader.scanDueCounters(settings.now(), 3))
        .forEach(row -> engine.sweep(row.id(), holds));
  }
}
