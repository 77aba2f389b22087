package dev.headroom.internal.plan;

import dev.headroom.Balance;
import dev.headroom.Counter;
import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Shortfall;
import dev.headroom.Units;
import dev.headroom.internal.Micros;
import dev.headroom.internal.Texts;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Definition;
import dev.headroom.internal.model.Verdict;
import dev.headroom.spi.CounterId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Turns the ledger's verdicts into what callers see. */
public final class Outcomes {
  private Outcomes() {}

  /** Returns the outcome, or throws the command's misuse. */
  public static Outcome of(Decision decision, Command command) {
    if (decision instanceof Decision.Decided answer) {
      return of(answer.verdict(), answer.replayed(), command.items());
    }
    RuntimeException error = ((Decision.Misuse) decision).error();
    // An error of the planner was made on another thread, so it gets the caller's stack trace. An
    // error of a limit function keeps its own.
    if (Arrays.stream(error.getStackTrace())
        .anyMatch(frame -> frame.getClassName().equals(Planner.class.getName()))) {
      error.fillInStackTrace();
    }
    throw error;
  }

  public static Outcome of(Verdict verdict, boolean replayed, List<CallLine> items) {
    Reason reason = verdict.reason();
    if (reason != null) {
      return new Outcome.Rejected(reason, shortfalls(verdict.effects(), items), replayed);
    }
    Function<Verdict.Effect, Counter> counters = countersOf(items, verdict.effects());
    List<Movement> movements = new ArrayList<>(verdict.effects().size());
    verdict.effects().forEach(effect -> movements.add(movement(counters.apply(effect), effect)));
    return new Outcome.Applied(
        movements, Micros.unlessNever(verdict.deadline()), replayed, verdict.early());
  }

  public static List<Shortfall> shortfalls(List<Verdict.Effect> effects, List<CallLine> items) {
    Function<Verdict.Effect, Counter> counters = countersOf(items, effects);
    return effects.stream().map(effect -> shortfall(counters.apply(effect), effect)).toList();
  }

  public static Movement movement(Counter counter, Verdict.Effect effect) {
    return new Movement(
        counter,
        effect.usedChange(),
        effect.limitChange(),
        balance(effect),
        effect.trace().lots(),
        effect.trace().owed());
  }

  public static Shortfall shortfall(Counter counter, Verdict.Effect effect) {
    Balance balance = balance(effect);
    Optional<String> lot = effect.trace().lots().stream().findAny().flatMap(Units::lotName);
    return new Shortfall(
        lot.map(counter::lot).orElse(counter),
        effect.usedChange(),
        balance.available(),
        balance.resetsAt());
  }

  private static Balance balance(Verdict.Effect effect) {
    if (effect.lacksBalance()) {
      throw new IllegalStateException(
          Texts.oneLine(
              "The stored history of " + effect.counter() + " is damaged: it lacks this request"));
    }
    return new Balance(
        effect.limit(),
        effect.used(),
        Micros.unlessNever(effect.resetsAt()),
        effect.trace().withheld(),
        effect.trace().paused());
  }

  /**
   * Maps effects to counters. The caller's own object is preferred, since it has the limit's
   * definition.
   */
  private static Function<Verdict.Effect, Counter> countersOf(
      List<CallLine> items, List<Verdict.Effect> effects) {
    if (items.size() == 1
        && effects.size() == 1
        && items.get(0).id().equals(effects.get(0).counter())
        && items.get(0).counter().namesWindow() == effects.get(0).named()) {
      return effect -> inWindowOf(effect, items.get(0));
    }
    Map<CounterId, CallLine> known = new HashMap<>();
    items.forEach(
        item -> known.put(item.counter().namesWindow() ? item.id() : item.id().series(), item));
    Map<String, Definition> stocks = new HashMap<>(0);
    return effect -> {
      CounterId id = effect.counter();
      CallLine line = known.get(effect.named() ? id : id.series());
      if (line != null) {
        return inWindowOf(effect, line);
      }
      return id.isStock()
          ? new DefinedCounter(stocks.computeIfAbsent(id.name(), Definition::ofStock), id.key())
          : DefinedCounter.ofRecord(id, effect.named());
    };
  }

  /** A step and a repeat may move another window than the present one, so they tell which. */
  private static Counter inWindowOf(Verdict.Effect effect, CallLine line) {
    DefinedCounter counter = line.counter();
    CounterId id = effect.counter();
    boolean isPlain =
        !id.hasWindows() || effect.named() || (line.id().equals(id) && counter.window().isEmpty());
    return isPlain
        ? counter
        : counter.in(DefinedCounter.ofRecord(id, false).window().orElseThrow());
  }
}
