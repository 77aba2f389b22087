package dev.headroom.simulation;

import dev.headroom.Headroom;
import dev.headroom.RequestRecord;
import dev.headroom.internal.memory.MemoryStore;
import dev.headroom.model.Call;
import dev.headroom.model.Cell;
import dev.headroom.model.Workload;
import dev.headroom.simulation.Faults.Fault;
import dev.headroom.simulation.History.Account;
import dev.headroom.simulation.History.Exchange;
import dev.headroom.simulation.History.Told;
import dev.headroom.spi.CounterStore;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/**
 * Three nodes with skewed clocks over one faulty store. The calls, the contents of each batch, the
 * order of transactions and the faults all follow from the seed.
 */
final class Simulation {
  /** How many different calls one seed makes; repeats after a failure come on top. */
  static final int CALLS = 1_000;

  private static final int NODES = 3;
  private static final int MAX_SKEW_SECONDS = 15;
  private static final int MAX_ROUNDS = 2 * CALLS;

  private final SplittableRandom dice;
  private final List<Node> nodes = new ArrayList<>();
  private final Workload workload = new Workload(stock -> nodes.get(0).headroom.level(stock));
  private final List<Fault> faults = Collections.synchronizedList(new ArrayList<>());
  private final List<Exchange> exchanges = new ArrayList<>();
  private final Set<Cell> cells = new LinkedHashSet<>();
  private final Queue<Call> toRepeat = new ArrayDeque<>();
  private final Set<Call> inDoubt = new HashSet<>();
  private Instant time = Workload.START;
  private int callsLeft = CALLS;

  private Simulation(long seed, UnaryOperator<CounterStore> sabotage) {
    dice = new SplittableRandom(seed);
    CounterStore store = new MemoryStore();
    for (int i = 0; i < NODES; i++) {
      nodes.add(new Node(store, new Faults(dice.split(), faults::add), sabotage));
    }
  }

  /** Runs the seed, and fails with it unless the history keeps every promise. */
  static History verified(long seed) {
    try {
      History history = run(seed, UnaryOperator.identity());
      List<String> violations = Checker.violations(history);
      if (!violations.isEmpty()) {
        throw new AssertionError(String.join("\n", violations));
      }
      return history;
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "Seed %s failed; run it again with: scripts/simulate --seed %s --seeds 1%n%s"
              .formatted(seed, seed, e.getMessage()),
          e);
    }
  }

  /** The sabotage stands between each engine and its faulty store. */
  static History run(long seed, UnaryOperator<CounterStore> sabotage) {
    Simulation simulation = new Simulation(seed, sabotage);
    try {
      return simulation.run();
    } finally {
      simulation.nodes.forEach(Node::close);
    }
  }

  private History run() {
    for (int i = 0; i < MAX_ROUNDS && (callsLeft > 0 || !toRepeat.isEmpty()); i++) {
      round();
    }
    return observe();
  }

  /** Answers are read only once all have come, as their order depends on the callback threads. */
  private void round() {
    List<CompletableFuture<Exchange>> sent = new ArrayList<>();
    for (int actions = dice.nextInt(1, 25); actions > 0; actions--) {
      Node node = nodes.get(dice.nextInt(NODES));
      int action = dice.nextInt(10);
      if (action == 0) {
        moveClocks();
      } else if (action < 6) {
        send(node, sent);
      } else if (node.gate.laneWaits()) {
        node.gate.letOnePass();
      }
    }
    for (List<Node> busy = busy(); !busy.isEmpty(); busy = busy()) {
      busy.get(dice.nextInt(busy.size())).gate.letOnePass();
    }
    sent.forEach(answer -> note(answer.join()));
    if (dice.nextBoolean()) {
      nodes.get(dice.nextInt(NODES)).sweep();
    }
  }

  private List<Node> busy() {
    return nodes.stream().filter(node -> node.gate.laneWaits()).toList();
  }

  private void moveClocks() {
    time = time.plus(Workload.pause(dice));
    for (Node node : nodes) {
      node.clock.set(time.plusSeconds(dice.nextInt(-MAX_SKEW_SECONDS, MAX_SKEW_SECONDS + 1)));
    }
  }

  private void send(Node node, List<CompletableFuture<Exchange>> sent) {
    for (int i = dice.nextInt(1, 12); i > 0 && (callsLeft > 0 || !toRepeat.isEmpty()); i--) {
      Call call = toRepeat.poll();
      if (call == null) {
        call = workload.next(dice);
        callsLeft--;
      }
      call.lines().forEach(line -> cells.add(Cell.of(line.counter(), node.clock.instant())));
      sent.add(node.send(call, dice.nextInt(50) == 0));
    }
  }

  /** A caller repeats a call whose outcome is unknown until it is known; others may give up. */
  private void note(Exchange exchange) {
    exchanges.add(exchange);
    if (exchange.told() == Told.UNKNOWN) {
      inDoubt.add(exchange.call());
    }
    if (exchange.told() == Told.UNKNOWN
        || (exchange.told() == Told.NOT_APPLIED
            && (inDoubt.contains(exchange.call()) || dice.nextBoolean()))) {
      toRepeat.add(exchange.call());
    }
  }

  private History observe() {
    Headroom headroom = nodes.get(0).headroom;
    Map<String, RequestRecord> ledger = new TreeMap<>();
    for (Exchange exchange : exchanges) {
      ledger.computeIfAbsent(exchange.call().name(), id -> headroom.request(id).orElse(null));
    }
    List<Account> accounts = new ArrayList<>();
    for (Cell cell : cells) {
      accounts.add(
          new Account(
              cell,
              headroom.balance(cell.counter(), cell.within()),
              headroom.history(cell.counter(), cell.within(), 0, 10_000)));
    }
    return new History(
        exchanges, List.copyOf(faults), ledger, accounts, headroom.maintenance().reconcile());
  }
}
