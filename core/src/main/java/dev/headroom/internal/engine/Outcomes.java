package dev.headroom.internal.engine;

import dev.headroom.Balance;
import dev.headroom.Counter;
import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Shortfall;
import dev.headroom.internal.Micros;
import dev.headroom.internal.rules.Command;
import dev.headroom.internal.rules.CounterKeys;
import dev.headroom.internal.rules.Decision;
import dev.headroom.internal.rules.Item;
import dev.headroom.internal.rules.Verdict;
import dev.headroom.spi.Key;
import java.util.ArrayList;
import java.util.List;

/** Turns the ledger's verdicts into what callers see. */
final class Outcomes {
  private Outcomes() {}

  /** Returns the outcome, or throws the command's misuse. */
  static Outcome of(Decision decision, Command command) {
    if (decision instanceof Decision.Answer answer) {
      return of(answer.verdict(), answer.replayed(), command.items());
    }
    RuntimeException error = ((Decision.Misuse) decision).error();
    error.fillInStackTrace();
    throw error;
  }

  static Outcome of(Verdict verdict, boolean replayed, List<Item> items) {
    Reason reason = verdict.reason();
    List<Movement> movements = new ArrayList<>(1);
    List<Shortfall> shortfalls = new ArrayList<>(0);
    int next = 0;
    for (Verdict.Effect effect : verdict.effects()) {
      // Both lists are in lock order. The caller's own counter is preferred: it knows its limit.
      Key series = CounterKeys.seriesOf(effect.counter());
      while (next < items.size() && items.get(next).key().compareTo(series) < 0) {
        next++;
      }
      Counter counter =
          next < items.size() && CounterKeys.seriesOf(items.get(next).key()).equals(series)
              ? items.get(next).counter()
              : CounterKeys.counterOf(series);
      Balance balance =
          new Balance(effect.limit(), effect.used(), Micros.unlessNever(effect.resetsAt()));
      if (reason == null) {
        movements.add(new Movement(counter, effect.usedChange(), effect.limitChange(), balance));
      } else {
        shortfalls.add(
            new Shortfall(counter, effect.usedChange(), balance.available(), balance.resetsAt()));
      }
    }
    return reason == null
        ? new Outcome.Applied(movements, Micros.unlessNever(verdict.deadline()), replayed)
        : new Outcome.Rejected(reason, shortfalls, replayed);
  }
}
