package dev.headroom.spring.actuator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.Headroom;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import dev.headroom.Reconciliation;
import dev.headroom.Repair;
import dev.headroom.RequestRecord;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Semaphore;

/** Plans repairs, and applies one only while it is still exactly what the operator has seen. */
final class Repairs {
  /**
   * A repair as the endpoint shows it.
   *
   * @param plan identifies the counter and the steps
   * @param drift how the counter differs from its history
   * @param steps what applying it does
   */
  record Planned(String plan, Reconciliation.Drift drift, List<String> steps) {}

  /** Planning reads the whole ledger, so impatient reloads must not add up. */
  private final Semaphore planning = new Semaphore(1);

  private final Headroom headroom;

  Repairs(Headroom headroom) {
    this.headroom = headroom;
  }

  List<Planned> plan() {
    return repairs().stream()
        .map(repair -> new Planned(idOf(repair), repair.drift(), repair.steps()))
        .toList();
  }

  Outcome apply(Headroom tenant, String plan, String requestId, String note) {
    // A repair that has been applied is in no plan any more.
    RequestRecord earlier = tenant.request(requestId).orElse(null);
    if (earlier != null
        && earlier.operation() == Operation.REPAIR
        && earlier.outcome() instanceof Outcome.Applied first) {
      return new Outcome.Applied(first.movements(), first.expiresAt(), true);
    }
    return repairs().stream()
        .filter(repair -> idOf(repair).equals(plan))
        .findAny()
        .orElseThrow(() -> new Refusal(409, "plan", "No counter needs these steps now. Plan again"))
        .apply(requestId, note);
  }

  private List<Repair> repairs() {
    if (!planning.tryAcquire()) {
      throw new Refusal(429, "plan", "Repairs are being planned for another request");
    }
    try {
      return headroom.maintenance().planRepairs();
    } finally {
      planning.release();
    }
  }

  private static String idOf(Repair repair) {
    Reconciliation.Drift drift = repair.drift();
    List<?> parts =
        List.of(drift.tenant(), drift.counter(), drift.counter().window(), repair.steps());
    return UUID.nameUUIDFromBytes(parts.toString().getBytes(UTF_8)).toString();
  }
}
