package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.ResolvedLimit;
import dev.headroom.internal.plan.KnownLimits.LineLimit;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/** Brings limits up to date with their limit sources, as one batch's commands use them. */
public final class LimitUpdates {
  private final Books books;
  private final Deque<Runnable> undo = new ArrayDeque<>();
  private final List<LimitAccount> updated = new ArrayList<>();
  private KnownLimits known = KnownLimits.NONE;

  LimitUpdates(Books books) {
    this.books = books;
  }

  void beginCommand(KnownLimits limits) {
    known = limits;
  }

  /** Returns what the current command knows of one of its own lines. */
  public ResolvedLimit resolved(CallLine item) {
    return requireNonNull(known.ofLines().get(item.id())).resolved();
  }

  /** Throws if the item names a window that retention has removed. */
  public void requireKept(CallLine item) {
    item.requireKept(books.account(item.id()).figures(), known.retention(), books.now());
  }

  /** Brings each limit among these lines of the command up to date, or none if one cannot be. */
  public void updateLimits(Command command, List<CallLine> items) {
    if (!known.ofLines().isEmpty()) {
      List<LineLimit> limits = new ArrayList<>(items.size());
      for (CallLine item : items) {
        if (!item.counter().isStock()) {
          limits.add(requireNonNull(known.ofLines().get(item.id())));
        }
      }
      updateAll(command, limits);
    }
  }

  /**
   * Brings each limit that a step moves up to date with its newest definition, unless that window
   * is over.
   */
  void updateMoved(Command step, List<Charge> changes) {
    List<LineLimit> limits = new ArrayList<>(0);
    for (Charge change : changes) {
      LineLimit limit = known.ofTarget().get(change.of(ZERO));
      // An amount from withLimit is this counter's own, and no definition knows better.
      if (limit != null
          && (limit.item().counter().given() != null
              || books.account(change.counter()).figures().source() != CounterRow.Source.GIVEN)) {
        limits.add(limit);
      }
    }
    updateAll(step, limits);
  }

  private void updateAll(Command command, List<LineLimit> limits) {
    long now = books.now();
    List<LineLimit> toUpdate = new ArrayList<>(limits.size());
    List<Decision.Question> questions = new ArrayList<>(0);
    for (LineLimit limit : limits) {
      CallLine item = limit.item();
      CounterRow row = books.account(item.id()).figures();
      item.requireKept(row, known.retention(), now);
      if (!item.counter().namesWindow() || !item.keepsItsLimit(row, now)) {
        if (limit.resolved().mustAsk(row, now)) {
          questions.add(Decision.Question.of(item, limit.resolved(), row));
        } else if (row.version() == 0 && limit.resolved().amount() == null) {
          throw withoutLimit(item, limit.resolved());
        }
        toUpdate.add(limit);
      }
    }
    if (!questions.isEmpty()) {
      throw new Planner.Stop(new Decision.NeedsLimits(questions));
    }
    // What a request has taken stays in its window.
    Request target =
        command.target() == null || toUpdate.isEmpty() ? null : books.request(command.target());
    Set<CounterId> bound = target == null ? Set.of() : Charge.amounts(target.charges()).keySet();
    for (LineLimit limit : toUpdate) {
      CallLine item = limit.item();
      LimitAccount account = books.limit(item.id());
      undo.push(account.undoOfUpdate());
      updated.add(account);
      account.updateLimit(command.nameText(), item, limit.resolved(), now);
      if (!bound.contains(item.id())) {
        books.laterWindows().offer(item, limit.resolved(), command.items());
      }
    }
  }

  /** A postponed command may never be applied, so its updates of limits are undone. */
  void endCommand(Decision decision) {
    if (decision instanceof Decision.Postponed) {
      undo.forEach(Runnable::run);
    }
    undo.clear();
    updated.forEach(account -> account.lookAhead(null));
    updated.clear();
  }

  /** Returns what to throw for a line that needs an amount and has no fresh one. */
  public static RuntimeException withoutLimit(CallLine item, ResolvedLimit resolved) {
    if (resolved.source() != CounterRow.Source.FUNCTION) {
      return new IllegalArgumentException(
          item.counter() + " has no limit yet; pass it with withLimit");
    }
    return new Planner.Stop(
        resolved.failure() != null
            ? new Decision.Misuse(resolved.failure())
            : new Decision.NeedsLimits(
                List.of(new Decision.Question(item, resolved.amount() != null))));
  }
}
