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
import dev.headroom.spi.Edit;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.StoreTransaction;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The earlier request that a joined call names. It is read before it is locked, for two reasons.
 * Under REPEATABLE READ, locking a missing row would lock the gap around it. And a full confirm
 * changes no counter, so one UPDATE can then both lock and write the request.
 */
final class JoinedTarget {
  private final StoreTransaction tx;
  private final Command command;
  private final Ledger ledger;
  private final @Nullable Request seen;

  /** Reads the request. If it is missing, its id is locked by inserting it. */
  JoinedTarget(StoreTransaction tx, Command command, Ledger ledger, RowCache cache) {
    this.tx = tx;
    this.command = command;
    this.ledger = ledger;
    RequestId id = command.target();
    Request cached = id == null ? null : cache.takeHold(id);
    seen =
        id == null || cached != null
            ? cached
            : tx.request(id).map(RequestFormat::decode).orElse(null);
    if (id != null && seen == null) {
      ledger.claim(List.of(id), null, false);
    }
  }

  boolean exists() {
    return seen != null;
  }

  /** Returns the plan that it has carried out, or null if the call must go the usual way. */
  @Nullable Plan close(Settings settings, long token) {
    RequestId id = requireNonNull(command.target());
    Request hold = requireNonNull(seen);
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
    tx.edit(Edit.put(ledger.recordsOf(plan)));
    return plan;
  }
}
