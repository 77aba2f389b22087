package dev.headroom.internal.queue;

import dev.headroom.Operation;
import dev.headroom.internal.rules.Command;
import dev.headroom.internal.rules.Decision;
import dev.headroom.internal.transaction.Attempt;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.Key;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Expires the holds in a batch's way, in a transaction of their own and so in the normal order. */
final class Expiries {
  private final BatchRun.Context context;
  private final Set<Key> counters = new HashSet<>();
  private final List<Call> calls;

  /** A lock that stood in the way, if one did. */
  @Nullable Key locked;

  @Nullable RuntimeException failure;

  Expiries(BatchRun.Context context, List<HoldRow> due, long deadlineNanos) {
    this.context = context;
    due.forEach(hold -> counters.add(hold.counter()));
    calls =
        due.stream()
            .map(HoldRow::requestId)
            .distinct()
            .map(id -> Command.step(Operation.EXPIRE, id))
            .map(
                step ->
                    new Call(context.tenant(), step, deadlineNanos, context.settings().listener()))
            .toList();
  }

  /**
   * Returns whether any of the holds is out of the way now.
   *
   * @param notDue gets those that turned out to need no expiry
   */
  boolean run(Duration patience, Set<Key> notDue) {
    new BatchRun(context, calls, patience, (blocked, key) -> locked = key).run();
    boolean progress = false;
    for (Call call : calls) {
      try {
        if (call.isDone()) {
          if (!(call.decision() instanceof Decision.Answer a && a.verdict().isApplied())) {
            notDue.add(call.command().name());
          }
          progress = true;
        }
      } catch (RuntimeException e) {
        failure = e;
      }
    }
    return progress;
  }

  boolean couldOverturn(Decision decision) {
    return Attempt.shortOf(decision).stream().anyMatch(counters::contains);
  }
}
