package dev.headroom.internal.schedule;

import dev.headroom.HeadroomListener;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Decision;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.RowId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The calls of one transaction, and what became of it. */
final class Batch {
  private static final AtomicLong NUMBERS = new AtomicLong();

  final long number = NUMBERS.incrementAndGet();
  final long startedAt;
  final boolean large;

  /** Whether it is for calls whose writers are slow. */
  boolean aside;

  @Nullable SlowWriters slowWriters;

  final List<Ticket> tickets = new ArrayList<>();
  final Set<Tenant> tenants = new HashSet<>(2);
  final List<Call> calls = new ArrayList<>();
  final Set<Command> outOfTurn = new HashSet<>(0);

  /** The batch on the same counters that must commit first. Cleared once it has, to free it. */
  volatile @Nullable Batch ahead;

  int cost;
  boolean hidesCounters;
  boolean lacksConnection;
  boolean followed;
  boolean forCrowd;
  boolean isRunning;
  Duration lockWait = Duration.ZERO;
  boolean trustsIds;
  boolean trustsHints;

  /** The rows that others hold; null if there has been none for a while. */
  @Nullable Set<RowId> locked;

  private int following;
  private int maxCompany = Integer.MAX_VALUE;

  // Set by the worker while it runs.
  volatile boolean connecting;
  volatile @Nullable List<CounterRow> expected;

  /** Completes with whether every call got its verdict. */
  final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  // Set by the worker for the scheduler to read afterwards.
  final Map<Call, Decision.Postponed> postponed = new HashMap<>();
  HeadroomListener.@Nullable RetryCause setback;
  boolean hasCulprit;
  boolean reachedCommit;
  boolean foreseen;
  boolean metRepeats;
  boolean missed;

  Batch(long startedAt, boolean large, @Nullable Batch ahead) {
    this.startedAt = startedAt;
    this.large = large;
    this.ahead = ahead;
  }

  /**
   * Calls that have had trouble keep to themselves, so that they meet no new one and spread none.
   */
  boolean suits(Ticket ticket, boolean sharded) {
    if (sharded && !tenants.contains(ticket.tenant)) {
      return false;
    }
    Call call = ticket.call;
    return calls.isEmpty()
        || ticket.isOver()
        || (calls.size() < Math.min(maxCompany, call.maxCompany)
            && calls.get(0).company() == call.company()
            && (!aside || calls.get(0).writerKeys.equals(call.writerKeys)));
  }

  /** Adds a ticket. One without a cost has no call any more, and only keeps its place. */
  void add(Ticket ticket, int cost) {
    ticket.batch = this;
    tickets.add(ticket);
    if (tenants.add(ticket.tenant)) {
      ticket.tenant.running.add(this);
    }
    if (cost > 0) {
      Call call = ticket.call;
      calls.add(call);
      this.cost += cost;
      following += ticket.waitsFor > 0 ? 1 : 0;
      maxCompany = Math.min(maxCompany, call.maxCompany);
      hidesCounters |= call.command.hidesCounters();
      lacksConnection |= call.lacksConnection;
    }
  }

  /** Puts the calls in arrival order, and notes which of them have overtaken another. */
  void seal(Duration lockWait, @Nullable Set<RowId> locked) {
    this.lockWait = lockWait;
    this.locked = locked;
    isRunning = true;
    tickets.sort(Comparator.comparingLong(ticket -> ticket.number));
    calls.clear();
    Map<Tenant, Optional<Ticket>> firstStep = new HashMap<>();
    Map<Tenant, Optional<Ticket>> firstOfAny = new HashMap<>();
    for (Ticket ticket : tickets) {
      if (!ticket.isOver()) {
        calls.add(ticket.call);
        boolean step = ticket.call.command.hidesCounters();
        Ticket earlier =
            (step ? firstOfAny : firstStep)
                .computeIfAbsent(
                    ticket.tenant, t -> Optional.ofNullable(t.firstOutside(this, !step)))
                .orElse(null);
        ticket.overtook = earlier != null && earlier.number < ticket.number ? earlier : null;
        if (ticket.overtook != null) {
          outOfTurn.add(ticket.call.command);
        }
      }
    }
  }

  /**
   * Returns whether few of its calls share a counter, so that merging more into one saves little.
   */
  boolean isSpread() {
    return following <= calls.size() / 8;
  }

  boolean mayBeFollowed() {
    return expected != null && !large && !hidesCounters && !ended.isDone();
  }
}
