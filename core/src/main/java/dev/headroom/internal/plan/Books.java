package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Reason;
import dev.headroom.RequestState;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Item;
import dev.headroom.internal.model.Quote;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Verdict;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.RequestId;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The requests and counters of one batch, as its commands change them one after another. */
public final class Books {
  private final Planner.Facts facts;
  private final long now;
  private final long token;
  private final Map<RequestId, Request> changed = new HashMap<>();
  private final Map<CounterId, Account> accounts = new HashMap<>();
  private final Set<RequestId> expired = new HashSet<>();
  private final Deque<Runnable> undoOfMeetings = new ArrayDeque<>();
  private final boolean hasBacklog;

  /** Opens the books with the due holds given back, so that no verdict or figure counts one. */
  Books(Planner.Facts facts, long now, long token) {
    this.facts = facts;
    this.now = now;
    this.token = token;
    facts.counters().forEach((id, row) -> accounts.put(id, new Account(row)));
    facts.due().rows().forEach(hold -> account(hold.counter()).expire(hold));
    facts.due().nextDue().forEach((id, deadline) -> account(id).searched(deadline));
    hasBacklog = facts.due().nextDue().values().stream().anyMatch(deadline -> deadline <= now);
  }

  public long now() {
    return now;
  }

  public long token() {
    return token;
  }

  @Nullable Request request(RequestId id) {
    return changed.getOrDefault(id, facts.requests().get(id));
  }

  public void put(RequestId id, Request request) {
    changed.put(id, request);
  }

  public Account account(CounterId counter) {
    Account account = accounts.get(counter);
    if (account == null) {
      throw new IllegalStateException("Not in the footprint: " + counter);
    }
    return account;
  }

  /**
   * An answer of "expired" is recorded, so that a node with a slower clock cannot contradict it.
   */
  void expireNamedHolds(Command command) {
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
      if (request != null
          && request.isDue(facts.due().broken().contains(id) ? Micros.NEVER : now)) {
        put(id, request.changed(RequestState.EXPIRED, request.charges(), request.deadline(), now));
        expired.add(id);
      }
    }
  }

  /** Records a command under its own id, with its first verdict. */
  void record(Command command, Verdict verdict, List<Charge> charges) {
    boolean holds = verdict.deadline() != Micros.NEVER && command.target() == null;
    RequestState applied = holds ? RequestState.HELD : RequestState.APPLIED;
    put(
        command.name(),
        new Request(
            command.op().operation(),
            command.original(),
            command.charges(),
            verdict,
            verdict.isApplied() ? applied : RequestState.REJECTED,
            verdict.isApplied() ? charges : List.of(),
            holds ? verdict.deadline() : Micros.NEVER,
            null,
            now,
            now));
  }

  /** Closes a step's target with what it keeps, if the verdict is that it was applied. */
  public Verdict close(
      Command command, Request target, RequestState next, List<Charge> kept, Verdict verdict) {
    if (verdict.isApplied()) {
      Request.Closing closing =
          new Request.Closing(
              command.op().operation(), kept, kept.equals(target.charges()), verdict);
      put(command.name(), target.closed(next, closing, now));
    }
    return verdict;
  }

  /** Brings each limit up to date with its source, or none if one cannot be. */
  public void meetLimits(Command command, List<Item> items) {
    List<Runnable> meetings = new ArrayList<>(0);
    List<Decision.Question> questions = new ArrayList<>(0);
    for (Item item : items) {
      if (!item.counter().isStock()) {
        Quote quote = command.quotes().quote(item, now);
        CounterRow row = account(item.id()).current();
        if (quote.mustAsk(row, now)) {
          questions.add(Decision.Question.of(item, quote, row));
        } else if (row.version() == 0 && quote.amount() == null) {
          throw withoutLimit(command, item, false);
        }
        meetings.add(() -> meet(command, item, quote));
      }
    }
    if (!questions.isEmpty()) {
      throw new Planner.Stop(new Decision.NeedsLimits(questions));
    }
    meetings.forEach(Runnable::run);
  }

  private void meet(Command command, Item item, Quote quote) {
    Account account = account(item.id());
    undoOfMeetings.push(account.undoOfMeeting());
    account.meet(command, item, quote, now);
  }

  /** A postponed command may never be applied, so the limits that it brought must not stay. */
  void endCommand(Decision decision) {
    if (decision instanceof Decision.Postponed) {
      undoOfMeetings.forEach(Runnable::run);
    }
    undoOfMeetings.clear();
  }

  /** A step meets the newest definition of each limit that it moves, unless that window is over. */
  private void meetLimitsOfStep(Command command, List<Charge> changes) {
    if (command.target() == null) {
      return;
    }
    Map<CounterId, DefinedCounter> named = new HashMap<>();
    command.items().forEach(item -> named.put(item.id().series(), item.counter()));
    List<Item> items = new ArrayList<>(0);
    for (Charge change : changes) {
      CounterId id = change.counter();
      if (!id.isStock()) {
        DefinedCounter counter =
            named.computeIfAbsent(
                id.series(), series -> command.quotes().define(DefinedCounter.of(id)));
        Item item = new Item(counter, id.series(), ZERO, null).at(Micros.toInstant(now));
        // An amount from withLimit is this counter's own, and no definition knows better.
        boolean given =
            counter.given() == null && account(id).current().source() == CounterRow.Source.GIVEN;
        if (item.id().equals(id) && !given) {
          items.add(item);
        }
      }
    }
    meetLimits(command, items);
  }

  /** Returns what to throw for an item that needs an amount and has none. */
  public RuntimeException withoutLimit(Command command, Item item, boolean isRefresh) {
    RuntimeException failure = command.quotes().failure(item);
    return new Planner.Stop(
        failure != null
            ? new Decision.Misuse(failure)
            : new Decision.NeedsLimits(List.of(new Decision.Question(item, isRefresh))));
  }

  /** Returns the changes that turn what stands of a request into what is wanted. */
  public List<Charge> changes(Request request, List<Charge> wanted) {
    return Compensation.between(request.standing(now), wanted);
  }

  /** Changes {@code used} by the signed amounts if every increase fits, or changes nothing. */
  public Verdict applyIfFits(Command command, List<Charge> changes) {
    meetLimitsOfStep(command, changes);
    Verdict refusal = refuseUnlessRoom(command, changes);
    return refusal != null ? refusal : apply(command, changes, true);
  }

  /** Changes {@code used} by the signed amounts, whatever the limits. */
  public Verdict applyAnyway(Command command, List<Charge> changes) {
    meetLimitsOfStep(command, changes);
    return apply(command, changes, false);
  }

  /**
   * Returns a rejection with every counter that lacks room for its amount, or null if none does.
   */
  public @Nullable Verdict refuseUnlessRoom(Command command, List<Charge> amounts) {
    List<Verdict.Effect> shortfalls = new ArrayList<>(0);
    for (Charge change : amounts) {
      Account account = account(change.counter());
      if (!account.fits(change.amount())) {
        shortfalls.add(account.shortfall(change.amount()));
      }
    }
    if (shortfalls.isEmpty()) {
      return null;
    }
    if (facts.outOfTurn().contains(command)) {
      throw new Planner.Stop(new Decision.OutOfTurn());
    }
    return new Verdict(Reason.INSUFFICIENT, shortfalls, Micros.NEVER, false, token);
  }

  private Verdict apply(Command command, List<Charge> changes, boolean underTheRule) {
    List<Verdict.Effect> effects = new ArrayList<>(changes.size());
    for (Charge change : changes) {
      Account account = account(change.counter());
      // A finished window that retention has deleted has nothing left to give back.
      BigDecimal amount =
          change.amount().signum() >= 0
              ? change.amount()
              : change.amount().max(account.used().max(ZERO).negate());
      if (amount.signum() != 0) {
        Entry entry = entry(command, amount, ZERO);
        effects.add(
            underTheRule && amount.signum() > 0 ? account.take(entry) : account.move(entry));
      }
    }
    return applied(effects);
  }

  /** Adds the signed amounts to the limits, with a movement for each. */
  public Verdict changeLimits(Command command, List<Charge> changes) {
    List<Verdict.Effect> effects = new ArrayList<>(changes.size());
    changes.forEach(
        change ->
            effects.add(account(change.counter()).move(entry(command, ZERO, change.amount()))));
    return applied(effects);
  }

  private static Entry entry(Command command, BigDecimal usedChange, BigDecimal limitChange) {
    return new Entry(
        command.op().operation(), command.nameText(), command.original(), usedChange, limitChange);
  }

  public Verdict applied(List<Verdict.Effect> effects) {
    return new Verdict(null, effects, Micros.NEVER, false, token);
  }

  public Verdict rejected(Reason reason) {
    return Verdict.rejected(reason, token);
  }

  Plan toPlan(List<Decision> decisions) {
    List<HoldRow> toDelete = new ArrayList<>(facts.due().rows());
    List<HoldRow> toInsert = new ArrayList<>();
    changed.forEach(
        (id, request) -> {
          Request stored = facts.requests().get(id);
          if (stored != null && !expired.contains(id)) {
            toDelete.addAll(stored.holdRows(id));
          }
          toInsert.addAll(request.holdRows(id));
        });
    for (HoldRow hold : toInsert) {
      // A counter is left unlocked only by a step that moves a deadline back.
      Account account = accounts.get(hold.counter());
      if (account != null) {
        account.holdUntil(hold.expiresAt());
      }
    }
    toDelete.sort(HoldRow.ORDER);
    List<Account> inOrder = new ArrayList<>(accounts.values());
    inOrder.sort(Comparator.comparing(account -> account.before().id()));
    int holds = (int) facts.due().rows().stream().filter(HoldRow::first).count();
    return new Plan(decisions, changed, inOrder, toDelete, toInsert, holds, now);
  }
}
