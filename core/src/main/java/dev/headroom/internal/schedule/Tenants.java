package dev.headroom.internal.schedule;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Whose turn it is. Tenants that were served a moment ago and those that were not each get every
 * other turn. A crowd of new ones gets batches of its own, so that it does not delay steady
 * traffic.
 */
final class Tenants {
  private static final int CROWD = 64;
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Map<String, Tenant> byName = new HashMap<>();
  private final Deque<Tenant> regulars = new ArrayDeque<>();
  private final Deque<Tenant> newcomers = new ArrayDeque<>();

  /**
   * Tenants whose first ticket cannot leave yet; those from the index on were paused for this
   * batch.
   */
  private final List<Tenant> paused = new ArrayList<>();

  private int pausedEarlier;
  private final List<Tenant> withTicketsBehind = new ArrayList<>();
  private boolean regularsTurn;
  private int ready;
  private long lastForgotten;

  Tenant get(String name) {
    return byName.computeIfAbsent(name, n -> new Tenant());
  }

  int ready() {
    return ready;
  }

  boolean haveCalls() {
    return !regulars.isEmpty() || !newcomers.isEmpty();
  }

  boolean hasRegulars() {
    return !regulars.isEmpty();
  }

  boolean isCrowded() {
    return newcomers.size() > CROWD;
  }

  void offer(Ticket ticket, boolean first) {
    ready++;
    if (first) {
      ticket.tenant.ready.addFirst(ticket);
    } else {
      ticket.tenant.ready.addLast(ticket);
    }
    enlist(ticket.tenant, first);
  }

  /** Offers a ticket to the batch that is forming, and to no other. */
  void offerBehind(Ticket ticket) {
    Tenant tenant = ticket.tenant;
    if (withTicketsBehind.isEmpty()
        || !withTicketsBehind.get(withTicketsBehind.size() - 1).equals(tenant)) {
      withTicketsBehind.add(tenant);
    }
    tenant.behind.add(ticket);
    enlist(tenant, false);
  }

  private void enlist(Tenant tenant, boolean first) {
    if (!tenant.inRing && tenant.peek() != null) {
      tenant.inRing = true;
      Deque<Tenant> ring = tenant.wasServed ? regulars : newcomers;
      if (first) {
        ring.addFirst(tenant);
      } else {
        ring.addLast(tenant);
      }
    }
  }

  /**
   * Returns a tenant of these kinds that has a ticket, which must then be taken, or the tenant
   * paused.
   */
  @Nullable Tenant next(boolean regular, boolean newcomer) {
    while ((regular && hasRegulars()) || (newcomer && !newcomers.isEmpty())) {
      regularsTurn =
          !newcomer || newcomers.isEmpty() || (regular && !regularsTurn && hasRegulars());
      Tenant tenant = (regularsTurn ? regulars : newcomers).remove();
      tenant.inRing = false;
      if (tenant.peek() != null) {
        return tenant;
      }
    }
    return null;
  }

  /** Removes the tenant's first ticket, and returns whether it follows one in the batch. */
  boolean take(Tenant tenant) {
    boolean behind = tenant.ready.isEmpty();
    (behind ? tenant.behind : tenant.ready).remove();
    ready -= behind ? 0 : 1;
    enlist(tenant, false);
    return behind;
  }

  /** Skips the tenant until it is resumed. Its later calls then wake no thread for nothing. */
  void pause(Tenant tenant) {
    if (!tenant.inRing) {
      tenant.inRing = true;
      paused.add(tenant);
    }
  }

  /** Tenants that did not suit one batch may suit the next. */
  void endOfBatch(boolean formed) {
    withTicketsBehind.forEach(tenant -> tenant.behind.clear());
    withTicketsBehind.clear();
    if (formed) {
      resume(paused.subList(pausedEarlier, paused.size()));
    }
    pausedEarlier = paused.size();
  }

  void resume() {
    resume(paused);
    pausedEarlier = 0;
  }

  private void resume(List<Tenant> tenants) {
    for (int i = tenants.size() - 1; i >= 0; i--) {
      tenants.get(i).inRing = false;
      enlist(tenants.get(i), true);
    }
    tenants.clear();
  }

  void forgetIdle(long now) {
    if (Math.abs(now - lastForgotten) > IDLE_NANOS) {
      lastForgotten = now;
      byName.values().removeIf(tenant -> tenant.calls == 0 && now - tenant.lastActive > IDLE_NANOS);
    }
  }
}
