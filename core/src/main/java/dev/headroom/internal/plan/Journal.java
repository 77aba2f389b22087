package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;
import static java.util.stream.Collectors.toSet;

import dev.headroom.Operation;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.CounterRef;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Pending;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Verdict;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.RequestId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers one batch's changes across its counters, and notes for the feed those that leave no entry
 * in any history.
 */
final class Journal {
  private final List<Pending.QuietStep> steps = new ArrayList<>(0);
  private int place;
  private boolean changesNothing;

  /** The target of the current step, as it was before the step. */
  private @Nullable Request before;

  int place() {
    return place;
  }

  /** Notes that the current step, though applied, is no change. */
  void skip() {
    changesNothing = true;
  }

  void next() {
    place++;
    changesNothing = false;
  }

  /** Notes the expiry of a hold that has no row, and so leaves no entry in any history. */
  void expiredWithoutRow(RequestId id, Request hold) {
    Entry entry = new Entry(Operation.EXPIRE, id.text(), null, ZERO, ZERO);
    List<CounterRef> counters =
        hold.charges().stream().map(line -> new CounterRef(line.counter(), line.named())).toList();
    steps.add(new Pending.QuietStep(id.tenant(), place, entry, counters));
    next();
  }

  void begin(Command command, Books books) {
    RequestId target = command.target();
    before = target == null ? null : books.request(target);
  }

  void end(Command command, Decision decision, Books books) {
    if (decision instanceof Decision.Decided answer
        && !answer.replayed()
        && !changesNothing
        && !command.ids().isEmpty()) {
      Verdict verdict = answer.verdict();
      if (verdict.isApplied() && (verdict.effects().isEmpty() || command.target() != null)) {
        List<CounterRef> unmoved = unmoved(command, verdict, books);
        if (!unmoved.isEmpty()) {
          steps.add(
              new Pending.QuietStep(command.tenant(), place, command.entry(ZERO, ZERO), unmoved));
        }
      }
    }
    next();
  }

  /** Returns the counters that an applied call concerns, though their balances did not move. */
  private List<CounterRef> unmoved(Command command, Verdict verdict, Books books) {
    Set<CounterId> seen = new HashSet<>();
    verdict.effects().forEach(effect -> seen.add(effect.counter()));
    return concerned(command, books)
        .filter(line -> seen.add(line.counter()))
        .map(line -> new CounterRef(line.counter(), line.named()))
        .toList();
  }

  /**
   * A step concerns all that its target had or has, unless the step has an id and lines of its own.
   */
  private Stream<Charge> concerned(Command command, Books books) {
    RequestId id = command.target();
    Request after = id == null ? null : books.request(id);
    if (before == null || after == null) {
      return command.charges().stream();
    }
    List<Charge> lines =
        Stream.of(
                after.charges(),
                after.captured(),
                Charge.nonZero(before.charges()),
                before.captured())
            .flatMap(List::stream)
            .toList();
    if (command.id() != null && !command.items().isEmpty()) {
      Set<CounterId> named = command.items().stream().map(CallLine::id).collect(toSet());
      return lines.stream()
          .filter(line -> named.contains(line.counter()) || named.contains(line.series()));
    }
    // A request that had nothing left concerns what it asked for. A step's own lines have no
    // windows.
    return (lines.isEmpty() && after.call().original() == null ? after.asked() : lines).stream();
  }

  /**
   * Returns what the feed needs.
   *
   * @param changed the stored requests that the batch changes, as it found them
   */
  Pending pending(Pending.Stamp stamp, List<Account> accounts, List<Request> changed) {
    List<Account> touched =
        accounts.stream().filter(account -> !account.places().isEmpty()).toList();
    boolean alone = touched.size() == 1 && steps.isEmpty();
    List<Pending.Touch> touches = new ArrayList<>(touched.size());
    int size = steps.stream().mapToInt(step -> Math.max(1, step.counters().size())).sum();
    for (Account account : touched) {
      touches.add(
          new Pending.Touch(
              account.id(), account.before().version() + 1, alone ? List.of() : account.places()));
      size += account.places().size();
    }
    return new Pending(
        stamp,
        size,
        touches,
        steps,
        changed.stream()
            .map(request -> new Pending.Stamp(request.updatedAt(), request.updatedBy()))
            .distinct()
            .toList());
  }
}
