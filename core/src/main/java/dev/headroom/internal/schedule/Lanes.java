package dev.headroom.internal.schedule;

import dev.headroom.internal.Settings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The batches that run: when another may start, and which of the ready tickets go into it.
 *
 * <p>A second batch starts beside one that is spread over many counters, or is stalled. On one busy
 * counter, a second batch <i>follows</i> a large first one: it inserts its ids while the first
 * commits. Large calls and sweeps have a lane of their own.
 */
final class Lanes {
  private static final long MILLI = 1_000_000;

  /** For so long, the batches of a tenant with steps wait for each other. */
  private static final long IN_ORDER_NANOS = 100 * MILLI;

  private static final int SIDE_BY_SIDE = 2;
  private static final int LEAST_SHARE = 16;

  private static final int MAX_COST = 2_048;
  private static final int SMALL_COST = 64;
  private static final int MAX_LARGE_LINES = 5_000;
  private static final int MAX_WITHOUT_CONNECTION = 256;

  private final Settings settings;
  private final boolean sharded;
  private final BatchStatistics statistics;
  private final RowQueues queues;
  private final Tenants tenants;
  private final ObjLongConsumer<Call> timeOut;
  private final Deque<Ticket> large = new ArrayDeque<>();
  private final List<Batch> running = new ArrayList<>();

  /** Tickets with slow writers. Their batches take none of the others' lanes. */
  private final SlowWriterQueues aside = new SlowWriterQueues();

  Lanes(
      Settings settings,
      boolean sharded,
      BatchStatistics statistics,
      RowQueues queues,
      Tenants tenants,
      ObjLongConsumer<Call> timeOut) {
    this.settings = settings;
    this.sharded = sharded;
    this.statistics = statistics;
    this.queues = queues;
    this.tenants = tenants;
    this.timeOut = timeOut;
  }

  /** Makes the ticket available to a later batch, if no ticket is ahead of it. */
  void offer(Ticket ticket, boolean first) {
    if (ticket.waitsFor > 0 || ticket.batch != null) {
      return;
    }
    if (ticket.aside) {
      aside.add(ticket);
    } else if (!ticket.call.isLarge()) {
      tenants.offer(ticket, first);
    } else if (first) {
      large.addFirst(ticket);
    } else {
      large.addLast(ticket);
    }
  }

  boolean mayStart(long now) {
    return aside.mayStart() || mayStartOrdinary(now);
  }

  private boolean mayStartOrdinary(long now) {
    return hasLane()
        && (mayStartLarge()
            || mayServeCrowd()
            || (haveOthers() && (sharded || allowAnother(running, now)))
            || batchToFollow(now) != null);
  }

  /** Batches for a shard that is down must not take all the lanes. */
  private boolean hasLane() {
    int size = running.size();
    return size < settings.maxTransactions()
        || (sharded
            && size < settings.maxTransactions() + MAX_WITHOUT_CONNECTION
            && running.stream().filter(batch -> !batch.lacksConnection).count()
                < settings.maxTransactions());
  }

  private boolean isCrowded() {
    return !sharded && settings.maxTransactions() > 1 && tenants.isCrowded();
  }

  private boolean mayServeCrowd() {
    return isCrowded() && running.stream().noneMatch(batch -> batch.forCrowd);
  }

  private boolean haveOthers() {
    return isCrowded() ? tenants.hasRegulars() : tenants.haveCalls();
  }

  private boolean mayStartLarge() {
    return !large.isEmpty()
        && running.stream().allMatch(batch -> !batch.large || batch.lacksConnection);
  }

  private boolean allowAnother(List<Batch> batches, long now) {
    int moving = 0;
    for (Batch batch : batches) {
      if (batch.large || batch.forCrowd) {
        continue;
      }
      boolean stalled = now - batch.startedAt > statistics.stalledAfter(batch);
      if (batch.lacksConnection || !(stalled || batch.isSpread())) {
        return false;
      }
      moving += stalled ? 0 : 1;
    }
    return moving < SIDE_BY_SIDE;
  }

  private @Nullable Batch batchToFollow(long now) {
    if (running.size() != 1 || !statistics.lastWasAsCached || !running.get(0).mayBeFollowed()) {
      return null;
    }
    Batch ahead = running.get(0);
    int size = ahead.tickets.size();
    boolean worthIt = queues.size() - size >= Math.max(Batch.LEAST_TO_OVERLAP, size / 2);
    return worthIt && now - ahead.startedAt < IN_ORDER_NANOS ? ahead : null;
  }

  /** Fills a lane, if a batch may start. The caller seals it. */
  @Nullable Batch next(long now) {
    if (aside.mayStart()) {

      return aside.start(
          (queue, share) -> takeFirst(queue, Math.min(share, settings.maxBatchSize()), now));
    }
    if (!mayStartOrdinary(now)) {
      return null;
    }
    // On a single lane, large calls and the others take turns.
    Batch batch =
        mayStartLarge() && !(statistics.lastWasLarge && running.isEmpty() && tenants.haveCalls())
            ? takeFirst(large, Integer.MAX_VALUE, now)
            : take(now);
    if (batch.tickets.isEmpty()) {
      return mayStartLarge() ? start(takeFirst(large, Integer.MAX_VALUE, now)) : null;
    }
    return start(batch);
  }

  private Batch start(Batch batch) {
    statistics.lastWasLarge = batch.large;
    running.add(batch);
    return batch;
  }

  private Batch takeFirst(Deque<Ticket> queue, int maxCalls, long now) {
    Batch batch = new Batch(now, true, null);
    Ticket first = queue.element();
    batch.level = first.aside ? Math.max(1, first.level) : 0;
    batch.limitLevel = first.batches > 1 ? batch.level : first.level;
    for (Ticket ticket = queue.peek(); ticket != null; ticket = queue.peek()) {
      if (!batch.tickets.isEmpty()
          && (batch.cost + ticket.call.lines() > MAX_LARGE_LINES
              || batch.calls.size() == maxCalls
              || !batch.suits(ticket, sharded))) {
        break;
      }
      addTo(queue.remove(), batch, ticket.call.lines(), now);
    }
    return batch;
  }

  private Batch take(long now) {
    boolean crowded = isCrowded();
    Batch ahead = crowded ? null : batchToFollow(now);
    Batch batch = new Batch(now, false, ahead);
    batch.forCrowd = mayServeCrowd();
    if (ahead != null) {
      ahead.followed = true;
      ahead.tickets.forEach(ticket -> queues.pass(ticket, batch, tenants::offerBehind));
    } else if (!sharded && !batch.forCrowd && !allowAnother(running, now)) {
      return batch;
    }
    int share = Math.min(settings.maxBatchSize(), evenShare());
    Tenant tenant = null;
    // The cost in flight is bounded. Under overload every batch looks stalled, and more of them
    // would only slow each other.
    int full = Math.max(MAX_COST, settings.maxBatchSize());
    int inFlight =
        sharded ? 0 : running.stream().mapToInt(other -> other.large ? 0 : other.cost).sum();
    int maxCost = Math.max(SMALL_COST, Math.min(full, SIDE_BY_SIDE * full - inFlight));

    while (batch.tickets.size() < share && batch.cost < maxCost) {
      tenant =
          sharded && !batch.tickets.isEmpty()
              ? tenant
              : tenants.next(!batch.forCrowd, batch.forCrowd || !crowded);
      Ticket ticket = tenant == null ? null : tenant.peek();
      if (tenant == null || ticket == null) {
        break;
      }
      if (mayJoin(ticket, batch, now)) {
        // A line on a counter that the batch has already costs far less than one on a new counter.
        boolean behind = tenants.take(tenant) && ticket.call.command.target() == null;
        addTo(ticket, batch, (behind ? 1 : 4) * ticket.call.lines(), now);
        queues.pass(ticket, batch, tenants::offerBehind);
      } else {
        tenants.pause(tenant);
        if (sharded && !batch.tickets.isEmpty()) {
          break;
        }
      }
    }
    tenants.endOfBatch(!batch.tickets.isEmpty());
    return batch;
  }

  /** Of two equal batches on different counters, one works while the other waits for the disk. */
  private int evenShare() {
    int unhindered =
        tenants.ready() + running.stream().mapToInt(batch -> batch.tickets.size()).sum();
    return settings.maxTransactions() > 1 && queues.isSpread(unhindered)
        ? Math.max(LEAST_SHARE, (queues.size() + 1) / SIDE_BY_SIDE)
        : Integer.MAX_VALUE;
  }

  private boolean mayJoin(Ticket ticket, Batch batch, long now) {
    Tenant tenant = ticket.tenant;
    if (now - tenant.notBefore < 0 && tenant.backsOff) {
      return false;
    }
    if (batch.tickets.isEmpty()
        ? sharded && batch.ahead == null && !allowAnother(tenant.running, now)
        : !batch.suits(ticket, sharded)) {
      return false;
    }
    for (Batch other : tenant.running) {
      if (other.isRunning
          && !other.large
          && now - other.startedAt < IN_ORDER_NANOS
          && (other.hidesCounters || ticket.call.command.hidesCounters())) {
        return false;
      }
    }
    return true;
  }

  private void addTo(Ticket ticket, Batch batch, int cost, long now) {
    Call call = ticket.call;
    if (!ticket.isOver() && call.deadline - now < statistics.margin()) {
      // If it timed out just before the commit, the whole batch would have to run again.
      ticket.moved = true;
      timeOut.accept(call, now);
    }
    batch.add(ticket, !ticket.moved && call.start() ? cost : 0);
  }

  void free(Batch batch) {
    aside.free(batch);
    running.remove(batch);
    batch.isRunning = false;
    batch.tenants.forEach(tenant -> tenant.running.remove(batch));
  }

  /** Returns the large calls that will time out before their turn is over. */
  List<Call> tooLate(long now) {
    List<Call> late = new ArrayList<>(0);
    long finish = now;
    for (Ticket ticket : large) {
      long needs =
          ticket.isOver() || ticket.call.isSweep() ? 0 : statistics.nanosFor(ticket.call.lines());
      if (finish != now && finish + needs - ticket.call.deadline > 0) {
        late.add(ticket.call);
      } else {
        finish += needs;
      }
    }
    return late;
  }

  /** Returns whether a batch for the call's database has waited long for a connection. */
  boolean areStuckConnecting(Call call, long now) {
    return running.stream()
        .anyMatch(
            batch ->
                batch.connecting
                    && now - batch.startedAt > statistics.stalledAfter(batch)
                    && (!sharded || batch.tenants.contains(call.tenant)));
  }
}
