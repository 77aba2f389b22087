package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.Reason;
import dev.headroom.RequestState;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.LevelMark;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.model.Pending;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.StepReceipt;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.recount.Item;
import dev.headroom.internal.stock.Piece;
import dev.headroom.internal.stock.SideRows;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.RequestId;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The requests and counters of one batch, as its commands change them one after another. */
public final class Books {
  private static final int MAX_LOTS = 1_000;

  private static final Comparator<HoldRow> EXPIRY_ORDER =
      Comparator.comparingLong(HoldRow::expiresAt).thenComparing(HoldRow::request);

  private final Planner.Facts facts;
  private final long now;
  private final long token;
  private final Map<RequestId, Request> changed = new LinkedHashMap<>();
  private final Map<CounterId, Account> accounts = new HashMap<>();
  private final SideRows sideRows;
  private final LaterWindows laterWindows;
  private final Holds holds;
  final Journal journal = new Journal();
  private final LimitUpdates limits = new LimitUpdates(this);
  private final boolean hasBacklog;

  /** The counters on which what is due waits for a repair. */
  private final Set<CounterId> behind = new HashSet<>(0);

  /**
   * Opens the books with due holds given back and expired lots and usage removed, so that no
   * verdict or figure counts one.
   */
  Books(List<Command> commands, Planner.Facts facts, long now, long token) {
    this.facts = facts;
    this.now = now;
    this.token = token;
    sideRows = new SideRows(facts.sideRows(), now);
    laterWindows = new LaterWindows(facts.laterWindows(), accounts, now);
    holds = new Holds(this, facts, changed);
    facts
        .counters()
        .forEach((id, row) -> accounts.put(id, Account.of(row, sideRows, journal::place)));
    hasBacklog = facts.due().nextDue().values().stream().anyMatch(deadline -> deadline <= now);
    for (Command command : commands) {
      if (command.op().comesBeforeExpiry() && accounts.containsKey(command.items().get(0).id())) {
        behind.add(command.items().get(0).id());
      }
    }
    catchUp(id -> !behind.contains(id), Set.of(), Micros.NEVER);
  }

  private void catchUp(Predicate<CounterId> which, Set<HoldRow> skipped, long firstDeadlineLeft) {
    RequestId last = null;
    for (HoldRow hold : facts.due().rows().stream().sorted(EXPIRY_ORDER).toList()) {
      if (which.test(hold.counter()) && !skipped.contains(hold)) {
        if (!hold.request().equals(last)) {
          journal.next();
        }
        last = hold.request();
        account(hold.counter()).expire(hold, now);
      }
    }
    accounts.forEach(
        (id, account) -> {
          if (which.test(id)) {
            journal.next();
            Long searched = facts.due().nextDue().get(id);
            account.lapse(
                now, Math.min(firstDeadlineLeft, requireNonNullElse(searched, Micros.NEVER)));
            if (searched != null) {
              account.searched(searched);
            }
          }
        });
    journal.next();
  }

  /**
   * Does what is due on a counter whose row has just been corrected. Its stray rows give nothing
   * back, and its time stops at the first deadline of the missing ones, which the next write finds.
   */
  public void catchUp(CounterId repaired, List<HoldRow> stray, List<HoldRow> missing) {
    if (behind.remove(repaired)) {
      Set<HoldRow> skipped = new TreeSet<>(HoldRow.ORDER);
      skipped.addAll(stray);
      catchUp(
          repaired::equals,
          skipped,
          missing.stream().mapToLong(HoldRow::expiresAt).min().orElse(Micros.NEVER));
    }
  }

  /** No other command may find a counter with something due, whatever became of its repair. */
  private void catchUpAll() {
    if (!behind.isEmpty()) {
      catchUp(behind::contains, Set.of(), Micros.NEVER);
      behind.clear();
    }
  }

  /** Keeps the current step, which leaves all as it was, out of the feed. */
  public void nothingChanges() {
    journal.skip();
  }

  public long now() {
    return now;
  }

  public long token() {
    return token;
  }

  /** Returns the request that uses the id, if any. */
  @Nullable Request request(RequestId id) {
    Request request = recordOf(id);
    return request != null && request.usesItsId() ? request : null;
  }

  private @Nullable Request recordOf(RequestId id) {
    Request stored = facts.requests().get(id);
    List<HoldRow> rows = stored == null ? null : facts.due().checked().get(id);
    return changed.getOrDefault(
        id, stored == null || rows == null ? stored : stored.withLotsOf(rows));
  }

  public void put(RequestId id, Request request) {
    Request known = recordOf(id);
    // A new row needs its counter locked, since the counter's nextDue must cover the deadline.
    boolean hasEmptyRow =
        request.holdsNothing()
            && (accounts.containsKey(request.charges().get(0).counter())
                || (known != null && known.hasEmptyRow()));
    changed.put(id, request.by(token, receipts(id), hasEmptyRow));
  }

  List<StepReceipt> receipts(RequestId id) {
    Request request = recordOf(id);
    return request == null ? List.of() : request.receipts();
  }

  /**
   * The request keeps the stamp of its last change, by which the feed puts its changes in order.
   */
  void putReceipts(RequestId id, List<StepReceipt> steps) {
    Request known = recordOf(id);
    Request request = known != null ? known : Request.awaited(steps.get(0));
    changed.put(id, request.by(request.updatedBy(), steps, request.hasEmptyRow()));
  }

  public Account account(CounterId counter) {
    Account account = accounts.get(counter);
    if (account == null) {
      throw new IllegalStateException("Not in the footprint: " + counter);
    }
    return account;
  }

  public StockAccount stock(CounterId counter) {
    return (StockAccount) account(counter);
  }

  public LimitAccount limit(CounterId counter) {
    return (LimitAccount) account(counter);
  }

  /**
   * Records the expiry of each due hold that the command names, so that an instance whose clock is
   * behind cannot contradict it.
   */
  void expireNamedHolds(Command command) {
    if (!command.op().comesBeforeExpiry()) {
      catchUpAll();
    }
    if (hasBacklog && !(command.op() instanceof Sweep)) {
      command.footprint(
          facts.requests(),
          now,
          false,
          counter -> {
            if (facts.due().nextDue().getOrDefault(counter.id(), Micros.NEVER) <= now) {
              throw new Planner.Stop(new Decision.Backlog(counter.id()));
            }
          });
    }
    for (RequestId id : command.ids()) {
      Request request = request(id);
      if (request != null && request.isDue(holds.isBroken(id) ? Micros.NEVER : now)) {
        put(id, request.changed(RequestState.EXPIRED, request.charges(), request.deadline(), now));
        holds.expired(id);
        if (request.lacksItsEmptyRow()) {
          journal.expiredWithoutRow(id, request);
        }
      }
    }
  }

  /** Returns the request with what a reset has wiped marked so, on the counters that are locked. */
  Request afterResets(RequestId id, Request request) {
    boolean held = request.state() == RequestState.HELD;
    return request.with(
        afterResets(
            request.charges(),
            account -> held || (account instanceof LimitAccount limit && limit.spared(id))),
        afterResets(request.captured(), account -> false));
  }

  private List<Charge> afterResets(List<Charge> charges, Predicate<Account> wasHeld) {
    List<Charge> marked = new ArrayList<>(charges.size());
    for (Charge charge : charges) {
      Account account = accounts.get(charge.counter());
      if (account == null || account.resets() == charge.resets() || charge.isZero()) {
        marked.add(account == null ? charge : charge.with(charge.parts(), account.resets()));
      } else {
        marked.add(
            charge.with(
                wasHeld.test(account)
                    ? charge.parts()
                    : List.of(new Part(Part.WIPED, charge.amount())),
                account.resets()));
      }
    }
    return marked;
  }

  public Holds holds() {
    return holds;
  }

  LaterWindows laterWindows() {
    return laterWindows;
  }

  /** Returns an item with what it takes to look into its past, for one command. */
  public Item withItsPast(CounterId id) {
    StockAccount item = stock(id);
    LevelMark mark = new LevelMark(item.before().version(), now, item.recounts);
    return new Item(
        item.inventory(),
        holds.of(id),
        sideRows,
        mark,
        () -> item.pages(now),
        () -> holds.unwritten(id),
        this::request);
  }

  SideRows sideRows() {
    return sideRows;
  }

  /** Records a command under its own id, with its first verdict. */
  void record(Command command, Posting posting) {
    Verdict verdict = posting.verdict();
    Request request = Request.of(command.asked(), verdict, posting.charges(), now);
    if (verdict.deadline() != Micros.NEVER && command.target() == null) {
      request = request.changed(RequestState.HELD, posting.charges(), verdict.deadline(), now);
    }
    put(command.name(), request);
  }

  /** Closes a step's target with what it keeps, if the verdict is that it was applied. */
  public Verdict close(Command command, Request target, RequestState next, Posting posting) {
    if (posting.verdict().isApplied()) {
      Map<CounterId, Map<String, BigDecimal>> named = new HashMap<>();
      command.items().forEach(item -> named.put(item.id(), item.lots()));
      List<Charge> kept =
          posting.charges().stream()
              .map(
                  charge ->
                      charge
                          .of(charge.amount())
                          .naming(named.getOrDefault(charge.counter(), Map.of())))
              .toList();
      boolean whole = Charge.amounts(kept).equals(Charge.amounts(target.charges()));
      put(
          command.name(),
          target.closed(
              next,
              posting.charges(),
              new Request.Closing(command.op().operation(), kept, whole, posting.verdict()),
              now));
      if (next == RequestState.CONFIRMED) {
        holds.sold(command, target, posting.charges());
      }
    }
    return posting.verdict();
  }

  public LimitUpdates limits() {
    return limits;
  }

  /** Takes a command's lines and draws: under the rule, only if every one fits. */
  public Posting take(Command command, boolean underTheRule) {
    limits.updateLimits(command, command.items());
    List<Charge> lines = command.charges();
    if (!command.draws().isEmpty()) {
      Sourcing sourcing = Sourcing.of(lines, command.draws(), underTheRule, this::account, now);
      if (!sourcing.rejections().isEmpty()) {
        return Posting.of(reject(command, sourcing.rejections()));
      }
      lines = sourcing.charges();
    }
    return amend(command, towards(List.of(), true, lines), underTheRule);
  }

  /** Returns the changes that turn the standing claims into the wanted ones, in lock order. */
  public List<ClaimChange> towards(List<Charge> standing, boolean held, List<Charge> wanted) {
    List<ClaimChange> amendments = new ArrayList<>(wanted.size());
    if (standing.isEmpty()) {
      wanted.forEach(
          line ->
              amendments.add(
                  ClaimChange.adding(line.of(ZERO).naming(line.lots()), line.with(List.of(), 0))));
      return amendments;
    }
    Map<CounterId, Charge> stands = Charge.byCounter(standing);
    Map<CounterId, Charge> lines = Charge.byCounter(wanted);
    for (Charge either : Charge.plus(standing, wanted)) {
      Charge stood = stands.getOrDefault(either.counter(), either.of(ZERO));
      Charge line = lines.getOrDefault(either.counter(), either.of(ZERO));
      // A counter that stays as it is may not be locked.
      boolean same =
          line.amount().compareTo(stood.amount()) == 0
              && (line.lots().isEmpty() || line.lots().equals(stood.lots()));
      amendments.add(
          same
              ? ClaimChange.adding(stood, stood.of(ZERO))
              : account(stood.counter()).towards(stood, held, line));
    }
    return amendments;
  }

  /** Returns what takes these lines out of the claims, or null if those do not have them. */
  public @Nullable List<ClaimChange> portions(
      List<Charge> standing, boolean held, List<Charge> lines, boolean last) {
    if (Compensation.exceeds(lines, standing)) {
      return null;
    }
    Map<CounterId, Charge> asked = Charge.byCounter(Charge.nonZero(lines));
    List<ClaimChange> amendments = new ArrayList<>(standing.size());
    for (Charge stood : standing) {
      Charge line = asked.get(stood.counter());
      ClaimChange amendment =
          line == null
              ? ClaimChange.adding(stood, stood.of(ZERO))
              : account(stood.counter()).portion(stood, held, line, last);
      if (amendment == null) {
        return null;
      }
      amendments.add(amendment);
    }
    return amendments;
  }

  /**
   * Makes all of the changes or, if a counter rejects one, none. The resulting claims keep their
   * order.
   */
  public Posting amend(Command command, List<ClaimChange> amendments, boolean underTheRule) {
    if (command.target() != null) {
      limits.updateMoved(
          command,
          amendments.stream()
              .filter(each -> !each.changesNothing())
              .map(each -> each.stays().of(each.change()))
              .toList());
    }
    List<CounterRejection> rejections = new ArrayList<>(0);
    for (ClaimChange amendment : amendments) {
      CounterRejection rejection =
          amendment.changesNothing()
              ? null
              : account(amendment.stays().counter()).rejection(amendment, underTheRule, now);
      if (rejection != null) {
        rejections.add(rejection);
      }
    }
    if (!rejections.isEmpty()) {
      return Posting.of(reject(command, rejections));
    }

    List<ClaimChange.Result> results = new ArrayList<>(amendments.size());
    for (ClaimChange amendment : amendments) {
      results.add(
          amendment.changesNothing()
              ? new ClaimChange.Result(amendment.stays(), null)
              : account(amendment.stays().counter()).apply(command, amendment, underTheRule, now));
    }
    return posting(results);
  }

  private Posting posting(List<ClaimChange.Result> results) {
    List<Verdict.Effect> effects = new ArrayList<>(results.size());
    List<Charge> charges = new ArrayList<>(results.size());
    for (ClaimChange.Result result : results) {
      charges.add(result.stands());
      if (result.effect() != null) {
        effects.add(result.effect());
      }
    }
    return new Posting(applied(effects), charges);
  }

  public Verdict reject(Command command, List<CounterRejection> rejections) {
    Verdict rejection = CounterRejection.verdictOf(rejections, token);
    if (rejection.reason() == Reason.INSUFFICIENT && facts.outOfTurn().contains(command)) {
      throw new Planner.Stop(new Decision.OutOfTurn());
    }
    return rejection;
  }

  /** Adds the signed amounts to the limits, with a movement for each. */
  public Verdict changeLimits(Command command, List<Charge> changes) {
    return applied(
        changes.stream()
            .map(change -> account(change.counter()).changeLimit(command, change))
            .toList());
  }

  /** Adds the signed units to each item, unless that would give one too many lots. */
  public Posting receive(Command command, SortedMap<CounterId, List<Piece>> units) {
    for (Map.Entry<CounterId, List<Piece>> item : units.entrySet()) {
      List<Part> lots = Piece.byLot(item.getValue());
      List<Part> open = lots.isEmpty() ? lots : stock(item.getKey()).inventory().shelf().parts();
      if (Part.plus(open, lots).size() > Math.max(MAX_LOTS, open.size())) {
        return Posting.of(rejected(Reason.TOO_MANY));
      }
    }
    List<ClaimChange.Result> results = new ArrayList<>(units.size());
    units.forEach((item, pieces) -> results.add(stock(item).receive(command, pieces)));
    return posting(results);
  }

  public Verdict applied(List<Verdict.Effect> effects) {
    return new Verdict(null, effects, Micros.NEVER, false, token);
  }

  public Verdict rejected(Reason reason) {
    return Verdict.rejected(reason, token);
  }

  Plan toPlan(List<Decision> decisions, List<Command> large) {
    catchUpAll();
    Holds.Writes rows = holds.close(accounts);
    List<Request> found = new ArrayList<>(0);
    for (RequestId id : changed.keySet()) {
      Request stored = facts.requests().get(id);
      if (stored != null) {
        found.add(stored);
      }
    }

    List<Account> inOrder = new ArrayList<>(accounts.values());
    inOrder.forEach(Account::close);
    inOrder.sort(Comparator.comparing(account -> account.before().id()));
    int expired = (int) facts.due().rows().stream().filter(HoldRow::first).count();
    return new Plan(
        decisions,
        changed,
        inOrder,
        rows.toDelete(),
        rows.toInsert(),
        expired,
        now,
        journal.pending(new Pending.Stamp(now, token), inOrder, found),
        sideRows,
        large,
        laterWindows);
  }
}
