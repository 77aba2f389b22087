package dev.headroom.internal.commit;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.RequestState;
import dev.headroom.internal.Settings;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.plan.Account;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.plan.DueHolds;
import dev.headroom.internal.plan.KnownLimits;
import dev.headroom.internal.plan.Plan;
import dev.headroom.internal.plan.Planner;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.Edit;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.RowId;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreTransaction;
import dev.headroom.spi.WriteSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One try at a batch in one transaction. It has the steps that a {@link Strategy} puts in order,
 * and the plan, which is made again whenever a step learns something new.
 *
 * <p>Locks are taken in one order: the requests that are named, the new ids, the counters, the rows
 * of holds. So a request's row is inserted before its verdict is certain, from a plan on the cached
 * counters, and is written again only if that verdict changes.
 */
public final class Attempt {
  /** JSON tools keep this many bits of a number. */
  private static final long TOKENS = 1L << 53;

  /** The history of so many transactions is read as quickly under the lock. */
  private static final int FEW_VERSIONS = 16;

  private final StoreTransaction tx;
  private final List<Command> commands;
  private final Options options;
  private final Settings settings;
  private final RowCache cache;
  private final long token = ThreadLocalRandom.current().nextLong(TOKENS);
  private final Map<Command, Decision.Postponed> postponed;
  private final Ledger ledger;
  private final Counters counters;
  private final SideReads side = new SideReads();
  private final LaterWindowReads laterWindows = new LaterWindowReads();

  private long now;

  /** The counters that the batch may change, each with the row to insert if it does not exist. */
  private SortedMap<CounterId, CounterRow> footprint = new TreeMap<>();

  /** The rows on which the plan is made. */
  private Map<CounterId, CounterRow> rows = Map.of();

  private DueHolds due = DueHolds.NONE;
  private @Nullable Plan plan;
  private boolean isLocked;
  private boolean wasAsCached = true;
  private boolean foundRepeats;

  public Attempt(
      StoreTransaction tx,
      List<Command> commands,
      Options options,
      Settings settings,
      RowCache cache) {
    this.tx = tx;
    this.commands = commands;
    this.options = options;
    this.settings = settings;
    this.cache = cache;
    this.postponed = new HashMap<>(options.postponed());
    this.ledger = new Ledger(tx, token, options);
    this.counters = new Counters(tx, cache, options);
    commands.forEach(command -> command.listener().onAttempt(token, commands.size()));
  }

  public Plan plan() {
    return requireNonNull(plan);
  }

  /** Locks the earlier requests that the batch names. */
  public void lockTargets() {
    Set<RequestId> targets = new TreeSet<>();
    for (Command command : commands) {
      RequestId target = command.target();
      if (target != null && !options.isLocked(target) && !postponed.containsKey(command)) {
        targets.add(target);
      }
    }
    ledger.lock(List.copyOf(targets));
  }

  /**
   * As {@link #lockTargets}, for a joined call. Returns true if that has already carried the plan
   * out.
   */
  public boolean lockOrCloseTarget() {
    RequestId id = commands.get(0).target();
    if (id == null) {
      return false;
    }
    // Read before it is locked: under REPEATABLE READ, locking a missing row would lock its gap.
    Request seen =
        Optional.ofNullable(cache.takeHold(id))
            .or(() -> tx.request(id).map(RequestFormat::decode))
            .orElse(null);
    if (seen != null && !options.checksHolds()) {
      plan = JoinedConfirm.tryClose(tx, commands.get(0), seen, settings, token);
    }
    if (plan != null) {
      tx.edit(Edit.put(ledger.recordsOf(plan)));
      return true;
    }
    if (seen != null) {
      lockTargets();
    }
    // Only an insert finds a row that the caller's snapshot hides.
    if (!ledger.has(id)) {
      ledger.claim(List.of(id), null, false);
    }
    return false;
  }

  /**
   * Plans on the cached counters. It reads the clock, which must come after requests are locked.
   */
  public void planOnCache() {
    now = settings.now();
    findFootprint();
    replan();
  }

  private void findFootprint() {
    footprint = new TreeMap<>();
    Consumer<CounterRow> add = row -> footprint.putIfAbsent(row.id(), row);
    for (Command command : commands) {
      Decision.Postponed why =
          postponed.containsKey(command) ? postponed.get(command) : obstacle(command);
      if (why != null) {
        postponed.put(command, why);
      } else {
        command.footprint(ledger.found(), now, options.checksHolds(), add);
      }
    }
    ledger.completeRepeats(commands);
    rows = counters.cached(footprint);
  }

  private Decision.@Nullable Postponed obstacle(Command command) {
    int lines = ledger.read(command.ids(), options.sized().contains(command));
    if (lines > 0) {
      return new Decision.TooLarge(lines);
    }
    return options.locked() == null
        ? null
        : locksOf(command).stream()
            .filter(options::isLocked)
            .findFirst()
            .map(Decision.Locked::new)
            .orElse(null);
  }

  /** Returns every id and counter that the command would lock, as far as this attempt has read. */
  public List<RowId> locksOf(Command command) {
    List<RowId> locks = new ArrayList<>(command.ids());
    command.footprint(ledger.found(), now, options.checksHolds(), row -> locks.add(row.id()));
    return locks;
  }

  private void replan() {
    replan(List.of());
  }

  private void replan(List<Optional<?>> reruns) {
    plan =
        Planner.plan(
            commands,
            KnownLimits.of(commands, ledger.found(), now),
            new Planner.Facts(
                ledger.found(),
                rows,
                due,
                postponed,
                options.outOfTurn(),
                side.soFar(reruns),
                laterWindows.soFar()),
            now,
            token);
    if (isLocked && !plan.sideRows().isComplete()) {
      replan(readWhatIsWanted(plan));
    } else if (!plan.laterWindows().isComplete() && (isLocked || !options.joined())) {
      // A plain read may begin a caller's snapshot, which must not be older than the locks.
      laterWindows.read(tx, plan.laterWindows(), now);
      replan();
    }
  }

  /**
   * Side rows change only under their counter's lock, so they are read after it. Returns the reruns
   * that the next plan need not make again.
   */
  private List<Optional<?>> readWhatIsWanted(Plan partial) {
    if (options.mustStaySmall() && !partial.large().isEmpty()) {
      partial
          .large()
          .forEach(command -> postponed.put(command, Decision.TooLarge.FOR_A_SMALL_BATCH));
      return List.of();
    }
    // A loss changes the rows of holds, so the holds that this batch names must be read as they are
    // stored.
    if (!partial.sideRows().wantedHolds().isEmpty()
        && !options.checksHolds()
        && ledger.found().values().stream().anyMatch(found -> found.state() == RequestState.HELD)) {
      throw new Redo(Ending.HOLDS_CHANGED);
    }
    side.readRows(tx, partial.sideRows().wanted());
    side.readHolds(tx, partial.sideRows().wantedHolds(), now);
    side.readActivity(tx, true, partial.sideRows().wantedActivity(), rows);
    return partial.sideRows().wantedActivity().isEmpty() ? partial.sideRows().reruns() : List.of();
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
   * Writes the ids with the rest, if the batch can expect them to be new and its counters as
   * cached.
   */
  boolean writeIfAllIsAsCached() {
    if (!options.mayClaimWithCommit() || !trustsCounters()) {
      return false;
    }
    List<RequestId> ids = newIds();
    // An id that the plan leaves unused may belong to a repeat, and only inserting it tells.
    if (!plan().requests().keySet().containsAll(ids)) {
      return false;
    }
    return write(ledger.inserts(ids, plan()), ledger.changesToFound(plan()));
  }

  /**
   * Claims the new ids by inserting their rows, and so learns which calls are repeats.
   *
   * @param mayAddHistory whether the same statement may insert the history of a plan that is likely
   *     to stay. It must not before a writer runs, which might commit that history
   */
  void claimIds(boolean mayAddHistory) {
    boolean withHistory = mayAddHistory && options.trustsIds() && trustsCounters();
    foundRepeats = !ledger.claim(newIds(), plan, withHistory);
    if (foundRepeats) {
      // A new time would change every row that is already inserted. So the clock is read again only
      // if a hold may have expired meanwhile.
      now = ledger.mayHaveAHold() ? settings.now() : now;
      findFootprint();
      replan();
    }
  }

  /** Plans without the commands whose writers have not written their rows. */
  void leaveOut(Set<Command> unwritten) {
    if (!unwritten.isEmpty()) {
      unwritten.forEach(command -> postponed.put(command, new Decision.Unwritten()));
      replan();
    }
  }

  /** Writes the plan on the condition that the counters are as cached, if that is likely. */
  boolean writeIfCountersAreAsCached() {
    return trustsCounters() && write(List.of(), ledger.writes(plan()));
  }

  /** The cache knows nothing of the rows of holds, or of side rows. */
  private boolean trustsCounters() {
    if (!wasAsCached || options.checksHolds() || !counters.areTrusted(footprint.keySet())) {
      return false;
    }
    if (!plan().sideRows().isComplete()
        || !plan().sideRows().written().isEmpty()
        || !plan().laterWindows().isComplete()) {
      return false;
    }
    for (Command command : commands) {
      if (command.op().readsOpenHolds()) {
        return false;
      }
    }
    for (CounterRow row : rows.values()) {
      if (row.nextDue() <= now) {
        return false;
      }
    }
    return true;
  }

  /** Locks the counters, and plans on them as they really are. */
  void lockCounters() {
    ledger.deleteEarlyRecords();
    readHistoryAhead();
    Map<CounterId, CounterRow> actual = counters.lock(footprint);
    isLocked = true;
    due =
        DueHoldSearch.run(
            tx, commands, actual.values(), options.checksHolds() ? ledger.found() : Map.of(), now);
    wasAsCached = actual.equals(rows);
    if (!wasAsCached
        || !due.equals(DueHolds.NONE)
        || !plan().laterWindows().isComplete()
        || !plan().sideRows().isComplete()) {
      List<Decision> fromCache = plan().decisions();
      rows = actual;
      replan();
      for (int i = 0; !options.joined() && i < commands.size(); i++) {
        // Only the real row shows that a limit function must be called. A retry with a corrected
        // cache keeps the call in its place; setting it aside would not.
        if (plan().decisions().get(i) instanceof Decision.NeedsLimits
            && !(fromCache.get(i) instanceof Decision.Postponed)
            && cache.forget(actual.keySet())) {
          throw new Redo(Ending.OVERTAKEN);
        }
      }
    }
  }

  /**
   * A late count, or the cancel of a delivery, may need much history. A plan on the unlocked rows
   * tells how much, so that only the last of it is read under the lock.
   */
  private void readHistoryAhead() {
    List<Command> readers =
        commands.stream().filter(command -> command.mayReadHistory(ledger.found())).toList();
    if (readers.isEmpty() || footprint.isEmpty()) {
      return;
    }
    Plan cached = plan();
    Map<CounterId, CounterRow> cachedRows = rows;
    rows = new HashMap<>(footprint);
    tx.counters(List.copyOf(footprint.keySet())).forEach(row -> rows.put(row.id(), row));
    replan();
    if (side.readCounts(tx, plan().sideRows().wanted())) {
      replan();
    }
    Map<CounterId, Long> wanted = new HashMap<>(plan().sideRows().wantedActivity());
    wanted
        .entrySet()
        .removeIf(
            item ->
                requireNonNull(rows.get(item.getKey())).version() - item.getValue()
                    <= FEW_VERSIONS);
    if (!wanted.isEmpty() && options.mustStaySmall()) {
      readers.forEach(command -> postponed.put(command, Decision.TooLarge.FOR_A_SMALL_BATCH));
      rows = cachedRows;
      replan();
    } else {
      side.readActivity(tx, false, wanted, rows);
      rows = cachedRows;
      plan = cached;
    }
  }

  /** Writes the plan, once the counters are locked. */
  void write() {
    write(List.of(), ledger.writes(plan()));
  }

  @CanIgnoreReturnValue
  private boolean write(List<LedgerRow> inserts, Ledger.Writes records) {
    List<Account> accounts = plan().accounts();
    CounterWrites changes = CounterWrites.of(accounts);
    List<CounterRow> expected = new ArrayList<>(isLocked ? 0 : accounts.size());
    if (!isLocked) {
      accounts.forEach(account -> expected.add(account.before()));
    }
    try {
      boolean written =
          tx.write(
              new WriteSet(
                  inserts,
                  expected,
                  changes.before(),
                  changes.takes(),
                  changes.after(),
                  plan().holdsToDelete(),
                  plan().holdsToInsert(),
                  records.puts(),
                  records.deletes()));
      wasAsCached &= written;
      return written;
    } catch (StoreException e) {
      throw explain(e);
    }
  }

  /** Says what it means if the store has found a row otherwise than the write set required. */
  public RuntimeException explain(StoreException e) {
    if (e.kind() != StoreException.Kind.MISSED) {
      return e;
    }
    if (!plan().holdsToDelete().isEmpty() && (isLocked || options.joined())) {
      return new Redo(Ending.HOLDS_CHANGED);
    }
    return isLocked
        ? new IllegalStateException("The conditional UPDATE refused what the rule allows", e)
        : new Redo(Ending.CACHE_MISS);
  }

  /**
   * Completes a transaction that a writer has ended against the rules, as a stored procedure can.
   * If that was a commit, the ids and the callers' rows are stored, but nothing has been taken. So
   * the calls are decided again, without writers.
   */
  public void completeIn(StoreTransaction later) {
    if (ledger.deleteClaims(later)) {
      Attempt again = new Attempt(later, commands, options, settings, cache);
      again.postponed.putAll(postponed);
      again.lockTargets();
      again.planOnCache();
      Strategy.LOCKED.apply(again, Writers.none(later), () -> {});
      later.commit();
    }
  }

  /** Returns whether an id that it claimed was in use. */
  public boolean foundRepeats() {
    return foundRepeats;
  }

  /** Returns whether the counters were as cached. */
  public boolean wasAsCached() {
    return wasAsCached;
  }

  /** Caches the rows as the plan has left them. */
  public void committed() {
    cache.rememberCounters(plan().accounts(), !wasAsCached, !options.joined());
    if (!options.joined() && plan().holdsToInsert().size() + plan().holdsToDelete().size() > 0) {
      plan()
          .requests()
          .forEach((id, request) -> cache.rememberHold(id, ledger.asStored(id, request)));
    }
  }
}
