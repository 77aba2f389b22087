package dev.headroom.simulation;

import dev.headroom.Counter;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.Operation;
import dev.headroom.RequestRecord;
import dev.headroom.StoreHeadroom;
import dev.headroom.Window;
import dev.headroom.contract.MutableClock;
import dev.headroom.internal.TestSettings;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.plan.Commands;
import dev.headroom.model.Call;
import dev.headroom.model.Cell;
import dev.headroom.model.Variants;
import dev.headroom.model.Workload;
import dev.headroom.simulation.Faults.Fault;
import dev.headroom.simulation.History.Account;
import dev.headroom.simulation.History.Exchange;
import dev.headroom.simulation.History.Told;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.RowId;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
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
 * Three nodes with skewed clocks over one faulty store, on one thread. The calls, the time, the
 * order of statements, the locks that strangers hold and the faults all follow from the seed.
 */
final class Simulation {
  /** How many different calls one seed makes; repeats after a failure come on top. */
  static final int CALLS = 1_000;

  private static final int NODES = 3;
  private static final int MAX_SKEW_SECONDS = 15;
  private static final int MAX_ROUNDS = 2 * CALLS;
  private static final long TIMEOUT = TestSettings.TIMEOUT.toNanos();
  private static final Counter DAILY =
      Limit.named("spend")
          .per(Window.day(ZoneId.of("America/New_York")))
          .of(counter -> BigDecimal.valueOf(7))
          .counter("u");

  private final SplittableRandom dice;
  private final Agenda agenda;
  private final LockingStore store;
  private final List<Node> nodes = new ArrayList<>();

  /** The furthest that any node's clock has got. By it, all that any node expired is due. */
  private final MutableClock latest = new MutableClock(Workload.START);

  private final StoreHeadroom observer;
  private final Workload workload;
  private final Variants variants = new Variants(latest::instant);
  private final Map<RowId, Long> strangersUntil = new HashMap<>();
  private final List<Fault> faults = new ArrayList<>();
  private final List<Exchange> exchanges = new ArrayList<>();
  private final List<Orders.Placed> placed = new ArrayList<>();
  private final Set<Cell> cells = new LinkedHashSet<>();
  private final Queue<Call> toRepeat = new ArrayDeque<>();
  private final Set<Call> inDoubt = new HashSet<>();
  private Instant time = Workload.START;
  private int callsLeft = CALLS;
  private int orders;

  private Simulation(long seed, UnaryOperator<CounterStore> sabotage) {
    dice = new SplittableRandom(seed);
    agenda = new Agenda(dice.split(), this::tick);
    store = new LockingStore(agenda::meanwhile);
    observer = StoreHeadroom.builder(store.committed()).clock(latest).sweeper(false).build();
    workload = new Workload(observer::level);
    for (int i = 0; i < NODES; i++) {
      Faults own = new Faults(dice.split(), faults::add);
      CounterStore faulty = new InterceptedStore(store, own::nextTransaction);
      nodes.add(new Node(sabotage.apply(faulty), dice.split(), agenda));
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
      simulation.observer.close();
    }
  }

  private History run() {
    for (int i = 0; i < MAX_ROUNDS && (callsLeft > 0 || !toRepeat.isEmpty()); i++) {
      round();
    }
    return observe();
  }

  private void round() {
    List<CompletableFuture<Exchange>> sent = new ArrayList<>();
    for (int actions = dice.nextInt(1, 60); actions > 0; actions--) {
      Node node = nodes.get(dice.nextInt(NODES));
      int action = dice.nextInt(25);
      if (action == 0) {
        moveClocks();
      } else if (action == 1) {
        node.sweep(dice.nextInt(4));
      } else if (action < 8) {
        send(node, sent);
      } else {
        agenda.step();
      }
    }
    comeToRest();
    for (CompletableFuture<Exchange> answer : sent) {
      if (!answer.isDone()) {
        throw new AssertionError("The schedulers are idle, but a call has not ended");
      }
      note(answer.join());
    }
  }

  private void comeToRest() {
    long started = agenda.nanos();
    while (!agenda.isEmpty() || !nodes.stream().allMatch(node -> node.engine.isIdle())) {
      if (agenda.nanos() - started > 30 * TIMEOUT) {
        throw new AssertionError("A scheduler never becomes idle");
      }
      agenda.step();
    }
    if (store.hasOpenTransactions()) {
      throw new AssertionError("A transaction was left open");
    }
  }

  private void tick() {
    for (RowId row : List.copyOf(strangersUntil.keySet())) {
      if (agenda.nanos() - strangersUntil.get(row) >= 0) {
        strangersUntil.remove(row);
        store.unlockAsStranger(row);
      }
    }
    nodes.forEach(node -> node.engine.tick());
  }

  /** Someone else takes the call's id or counter: mostly for a moment, or for too long. */
  private void obstruct(Call call) {
    RowId row =
        call.lines().isEmpty() || dice.nextBoolean()
            ? new RequestId("", call.name())
            : CounterId.seriesOf("", call.lines().get(0).counter());
    if (store.lockAsStranger(row)) {
      strangersUntil.put(
          row, agenda.nanos() + dice.nextLong(dice.nextInt(4) == 0 ? 2 * TIMEOUT : TIMEOUT / 8));
    }
  }

  private void moveClocks() {
    time = time.plus(Workload.pause(dice));
    for (Node node : nodes) {
      node.clock.set(time.plusSeconds(dice.nextInt(-MAX_SKEW_SECONDS, MAX_SKEW_SECONDS + 1)));
      if (node.clock.instant().isAfter(latest.instant())) {
        latest.set(node.clock.instant());
      }
    }
  }

  private void send(Node node, List<CompletableFuture<Exchange>> sent) {
    for (int i = dice.nextInt(1, 12); i > 0 && (callsLeft > 0 || !toRepeat.isEmpty()); i--) {
      Call call = toRepeat.poll();
      if (call == null) {
        call = variants.of(withSteadyFunction(workload.next(dice)), dice);
        callsLeft--;
      }
      call.lines().forEach(line -> cells.add(Cell.of(line.counter(), node.clock.instant())));
      if (dice.nextInt(50) == 0) {
        obstruct(call);
      }
      sent.add(send(node, call));
    }
  }

  private CompletableFuture<Exchange> send(Node node, Call call) {
    List<Orders.Order> order = new ArrayList<>(1);
    return node.send(
            call,
            dice.nextInt(50) == 0,
            command -> {
              if (dice.nextInt(3) == 0) {
                order.add(Orders.attach(command, orders++, dice));
              }
              if (dice.nextInt(4) == 0) {
                Commands.markFunctionsSlow(command);
              }
            })
        .whenComplete(
            (exchange, none) ->
                order.forEach(each -> placed.add(new Orders.Placed(each, exchange))));
  }

  /** The checker cannot follow a function whose answer changes, so a steady one takes its place. */
  private static Call withSteadyFunction(Call call) {
    List<Line> lines = new ArrayList<>();
    for (Line line : call.lines()) {
      DefinedCounter counter = (DefinedCounter) line.counter();
      Counter daily = counter.given() == null ? DAILY : DAILY.withLimit(counter.given());
      lines.add(DAILY.equals(counter) ? daily.line(line.amount()) : line);
    }
    return new Call(call.operation(), call.id(), call.target(), lines, call.ttl(), call.levels());
  }

  /** A caller repeats a call whose outcome is unknown until it is known; others may give up. */
  private void note(Exchange exchange) {
    exchanges.add(exchange);
    if (exchange.call().operation() == Operation.CONSUME) {
      // It cannot be repeated safely.
      return;
    }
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
    Map<String, RequestRecord> ledger = new TreeMap<>();
    for (Exchange exchange : exchanges) {
      ledger.computeIfAbsent(exchange.call().name(), id -> observer.request(id).orElse(null));
    }
    List<Account> accounts = new ArrayList<>();
    for (Cell cell : cells) {
      accounts.add(
          new Account(
              cell,
              cell.resetsAt().isEmpty()
                  ? observer.balance(cell.counter())
                  : observer.balance(cell.counter(), cell.within()),
              observer.history(cell.counter(), cell.within(), 0, 10_000)));
    }
    return new History(
        exchanges,
        faults,
        agenda.events,
        ledger,
        accounts,
        observer.maintenance().reconcile(),
        placed,
        store.orders());
  }
}
