package dev.headroom.internal.commit;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.RequestState;
import dev.headroom.internal.Settings;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.plan.DueHolds;
import dev.headroom.internal.plan.Plan;
import dev.headroom.internal.plan.Planner;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.RowId;
import dev.headroom.spi.StoreTransaction;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One try at a batch in one transaction: lock, plan, write. Both ways to run go through here.
 *
 * <p>Locks are taken in one order: the requests that are named, the new ids, the counters, the rows
 * of holds. So a ledger row is inserted before its verdict is known. To write it only once, the
 * batch is first planned on a guess of the counters, and only what the guess got wrong is written
 * again.
 */
public final class Attempt {
  /** A row of a hold was gone when it was to be deleted. The next attempt must check the holds. */
  public static final class HoldsChanged extends RuntimeException {
    private static final long serialVersionUID = 1L;

    HoldsChanged() {
      super("A hold was confirmed or expired meanwhile");
    }
  }

  /**
   * The guess hid that a limit function must be asked. The next attempt will see that before it
   * locks.
   */
  public static final class HintOutdated extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /** A right guess saves one statement, and a wrong one costs a delete for each counter's page. */
  private static final int MAX_GUESSED_COUNTERS = 32;

  /** JSON tools keep this many bits of a number. */
  private static final long TOKENS = 1L << 53;

  private final StoreTransaction tx;
  private final List<Command> commands;
  private final Batching batching;
  private final boolean joined;
  private final boolean checksHolds;
  private final Settings settings;
  private final Hints hints;
  private final long token = ThreadLocalRandom.current().nextLong(TOKENS);
  private final Map<Command, Decision.Postponed> postponed = new HashMap<>();
  private final Ledger ledger;
  private final Counters counters;
  private long now;
  private boolean foreseen;
  private boolean repeats;

  /**
   * Prepares an attempt.
   *
   * @param checksHolds whether an earlier one ended in {@link HoldsChanged}
   */
  @SuppressWarnings("ReferenceEquality")
  public Attempt(
      StoreTransaction tx,
      List<Command> commands,
      Batching batching,
      boolean checksHolds,
      Settings settings,
      Hints hints) {
    this.tx = tx;
    this.commands = commands;
    this.batching = batching;
    this.joined = batching == Batching.JOINED;
    this.checksHolds = checksHolds;
    this.settings = settings;
    this.hints = hints;
    this.ledger = new Ledger(tx, token, joined, batching.mustStaySmall());
    this.counters = new Counters(tx, hints, batching);
  }

  /** Decides every command and writes the result. The caller commits. */
  public Plan run() {
    for (Command command : commands) {
      command.follower().onAttempt(token, commands.size());
    }
    Plan closed = lockTargets();
    if (closed != null) {
      return closed;
    }
    SortedMap<CounterId, CounterRow> footprint = footprint();
    // A plain read in a caller's transaction may be old or, if SERIALIZABLE, lock out of order.
    Map<CounterId, CounterRow> guessed = counters.guess(footprint, !joined);
    Plan guess = plan(guessed, DueHolds.NONE);
    if (batching.askBriefly(guess)) {
      footprint = footprint();
      guessed = counters.guess(footprint, false);
      guess = plan(guessed, DueHolds.NONE);
    }
    batching.expect(guess);
    repeats = !ledger.claim(newIds(), guess, mayGuessHistory(footprint.keySet()));
    if (repeats) {
      footprint = footprint();
    }
    batching.awaitTurn();
    Map<CounterId, CounterRow> actual = counters.lock(footprint, sumIfOneCounter(footprint), guess);
    DueHolds due =
        DueHoldSearch.run(
            tx, commands, actual.values(), checksHolds ? ledger.found() : Map.of(), now);
    foreseen = guessed.entrySet().containsAll(actual.entrySet());
    boolean asGuessed = foreseen && !repeats && due.equals(DueHolds.NONE);
    Plan plan = asGuessed ? guess : plan(actual, due);
    for (int i = 0; !joined && !asGuessed && i < commands.size(); i++) {
      // Stepping aside would cost the call its place in line.
      if (plan.decisions().get(i) instanceof Decision.NeedsLimits
          && !(guess.decisions().get(i) instanceof Decision.Postponed)
          && hints.forget(actual.keySet())) {
        throw new HintOutdated();
      }
    }
    write(plan);
    return plan;
  }

  /** Returns the plan, if taking these locks has already carried it out. */
  private @Nullable Plan lockTargets() {
    Set<RequestId> sorted = new TreeSet<>();
    commands.stream()
        .map(Command::target)
        .filter(id -> id != null && !batching.isLocked(id))
        .forEach(sorted::add);
    List<RequestId> targets = List.copyOf(sorted);
    if (joined && !targets.isEmpty()) {
      RequestId id = targets.get(0);
      Request hinted = hints.takeHold(id);
      Request seen =
          hinted != null ? hinted : tx.request(id).map(RequestFormat::decode).orElse(null);
      if (seen == null) {
        // A locking read of a missing id would lock the gap around it; inserting it does not.
        ledger.claimAsUnknown(id);
        return null;
      }
      Plan closed = closeAtOnce(id, seen);
      if (closed != null) {
        tx.putLedger(ledger.recordsOf(closed));
        return closed;
      }
    }
    ledger.lock(targets);
    return null;
  }

  /** A checkout's full confirm changes one request, so one statement can both lock and write it. */
  private @Nullable Plan closeAtOnce(RequestId id, Request seen) {
    now = settings.now();
    // It sets no savepoint, which a writer that fails would need.
    if (checksHolds
        || !commands.get(0).attachments().isEmpty()
        || commands.get(0).hidesCounters()
        || seen.stateAt(now) != RequestState.HELD) {
      return null;
    }
    Plan plan =
        Planner.plan(
            commands,
            new Planner.Facts(Map.of(id, seen), Map.of(), DueHolds.NONE, Map.of(), Set.of()),
            now,
            token);
    Request closed = requireNonNull(plan.requests().get(id));
    return closed.state() != RequestState.HELD
            && tx.closeHold(
                RequestFormat.encode(id, seen),
                RequestFormat.encode(id, closed),
                plan.holdsToDelete(),
                plan.holdsToInsert(),
                () -> !seen.isDue(settings.now()))
        ? plan
        : null;
  }

  /**
   * Returns the counters that the batch may change, in lock order, each with the row to insert if
   * it does not exist. It reads the clock, which must come after the requests are locked.
   */
  private SortedMap<CounterId, CounterRow> footprint() {
    now = settings.now();
    SortedMap<CounterId, CounterRow> footprint = new TreeMap<>();
    for (Command command : commands) {
      Decision.Postponed why =
          postponed.containsKey(command) ? postponed.get(command) : obstacle(command);
      if (why != null) {
        postponed.put(command, why);
      } else {
        command.footprint(
            ledger.found(), now, checksHolds, row -> footprint.putIfAbsent(row.id(), row));
      }
    }
    return footprint;
  }

  private Decision.@Nullable Postponed obstacle(Command command) {
    if (batching.hasSlowWriter(command)) {
      return new Decision.SlowWriter();
    }
    int lines = ledger.read(command.ids(), batching.isSized(command));
    if (lines > 0) {
      return new Decision.TooLarge(lines);
    }
    return batching.expectsLocks()
        ? locksOf(command).stream()
            .filter(batching::isLocked)
            .findFirst()
            .map(Decision.Locked::new)
            .orElse(null)
        : null;
  }

  /** Returns every id and counter that the command would lock, as far as this attempt has read. */
  public List<RowId> locksOf(Command command) {
    List<RowId> rows = new ArrayList<>(command.ids());
    command.footprint(ledger.found(), now, checksHolds, row -> rows.add(row.id()));
    return rows;
  }

  private List<RequestId> newIds() {
    List<RequestId> ids = new ArrayList<>(commands.size());
    for (Command command : commands) {
      if (command.mayInsertItsName()
          && !postponed.containsKey(command)
          && !ledger.has(command.name())) {
        ids.add(command.name());
      }
    }
    return ids.size() < 2 ? ids : ids.stream().sorted().distinct().toList();
  }

  /**
   * A step writes the ledger again in any case. And a joined call may return to its savepoint,
   * where an undone insert would leave the gap locked that the counter's next pages go into.
   */
  private boolean mayGuessHistory(Set<CounterId> footprint) {
    return !joined
        && (footprint.size() <= MAX_GUESSED_COUNTERS || counters.areExpected(footprint))
        && !counters.areContested()
        && commands.stream().allMatch(command -> command.target() == null);
  }

  /** Returns all that the batch asks, if it only takes from one counter; otherwise zero. */
  private BigDecimal sumIfOneCounter(Map<CounterId, CounterRow> footprint) {
    BigDecimal sum = ZERO;
    if (footprint.size() == 1
        && postponed.isEmpty()
        && commands.stream()
            .allMatch(command -> command.op().onlyTakes() && command.draws().isEmpty())) {
      for (Command command : commands) {
        if (!command.isRepeat(ledger.found())) {
          sum = sum.add(command.items().get(0).amount());
        }
      }
    }
    return sum;
  }

  private Plan plan(Map<CounterId, CounterRow> rows, DueHolds due) {
    return Planner.plan(
        commands,
        new Planner.Facts(ledger.found(), rows, due, postponed, batching.outOfTurn()),
        now,
        token);
  }

  private void write(Plan plan) {
    if (!plan.holdsToDelete().isEmpty()
        && tx.deleteHolds(plan.holdsToDelete()) < plan.holdsToDelete().size()) {
      throw new HoldsChanged();
    }
    counters.write(plan.accounts());
    ledger.write(plan);
    if (!plan.holdsToInsert().isEmpty()) {
      tx.insertHolds(plan.holdsToInsert());
    }
  }

  /** Returns whether an id that it claimed was in use. */
  public boolean metRepeats() {
    return repeats;
  }

  /** Notes how the plan left things, and returns whether the counters had stood as guessed. */
  @CanIgnoreReturnValue
  public boolean committed(Plan plan) {
    hints.remember(plan, foreseen, !joined);
    return foreseen;
  }
}
