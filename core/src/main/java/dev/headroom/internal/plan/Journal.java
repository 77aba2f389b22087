package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;

import dev.headroom.internal.model.Pending;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Verdict;
import java.util.ArrayList;
import java.util.List;

/**
 * Numbers one batch's changes across its counters, and notes those that no history tells of, for
 * the feed.
 */
final class Journal {
  private final List<Pending.QuietStep> steps = new ArrayList<>(0);
  private int place;
  private boolean changesNothing;

  int place() {
    return place;
  }

  /** Notes that the step at hand, though applied, is no change. */
  void skip() {
    changesNothing = true;
  }

  void next() {
    place++;
    changesNothing = false;
  }

  void end(Command command, Decision decision) {
    if (decision instanceof Decision.Answer answer
        && !answer.replayed()
        && !changesNothing
        && !command.ids().isEmpty()) {
      Verdict verdict = answer.verdict();
      if (verdict.isApplied() && verdict.effects().isEmpty() && !verdict.early()) {
        steps.add(new Pending.QuietStep(command.tenant(), place, command.entry(ZERO, ZERO)));
      }
    }
    next();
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
    int size = steps.size();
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
