package dev.headroom.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.headroom.RequestState;
import dev.headroom.internal.Settings;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.DueHolds;
import dev.headroom.internal.plan.KnownLimits;
import dev.headroom.internal.plan.Plan;
import dev.headroom.internal.plan.Planner;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.StoreTransaction;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The short cut for a checkout's joined confirm. A full confirm changes no counter, so one UPDATE
 * can both lock and write its request.
 */
final class JoinedConfirm {
  private JoinedConfirm() {}

  /**
   * Closes the hold and returns the plan for that, or returns null if the call must go the usual
   * way.
   *
   * @param hold as it was last seen, without a lock
   */
  static @Nullable Plan tryClose(
      StoreTransaction tx, Command command, Request hold, Settings settings, long token) {
    RequestId id = requireNonNull(command.target());

    long now = settings.now();
    // Closing sets no savepoint, which a writer that fails would need.
    if (command.hasWriter()
        || command.hidesCounters()
        || !hold.knownToCounters().isEmpty()
        || hold.stateAt(now) != RequestState.HELD) {
      return null;
    }
    List<Command> commands = List.of(command);
    Map<RequestId, Request> requests = Map.of(id, hold);
    Plan plan =
        Planner.plan(
            commands,
            KnownLimits.of(commands, requests, now),
            new Planner.Facts(requests, Map.of(), DueHolds.NONE, Map.of(), Set.of()),
            now,
            token);
    Request closed = requireNonNull(plan.requests().get(id));
    if (closed.state() == RequestState.HELD
        || !tx.closeHold(
            RequestFormat.encode(id, hold),
            RequestFormat.encode(id, closed),
            plan.holdsToDelete(),
            plan.holdsToInsert(),
            () -> !hold.isDue(settings.now()))) {
      return null;
    }

    return plan;
  }
}
