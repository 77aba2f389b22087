package dev.headroom.internal.schedule;

import static java.util.Objects.requireNonNull;

import dev.headroom.internal.commit.Options;
import dev.headroom.internal.commit.Strategy;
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

/** The calls of one transaction, and how they are to be run. */
final class Batch {
  /** Below this size, a second commit on the same counter costs more than overlapping saves. */
  static final int LEAST_TO_OVERLAP = 256;

  private static final AtomicLong NUMBERS = new AtomicLong();

  final long number = NUMBERS.incrementAndGet();
  final long startedAt;
  final boolean large;

  /** The level of its writers; see {@link WriterStatistics}. */
  int level;

  /** The level of their time limit. It stays 0 for a quick writer that is only kept apart. */
  int limitLevel;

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

  // How the scheduler wants it run.
  Strategy strategy = Strategy.OPTIMISTIC;
  Duration lockWait = Duration.ZERO;
  Duration writerLimit = Duration.ZERO;
  int firstPart;
  @Nullable Options options;

  private int following;
  private int maxBatchCalls = Integer.MAX_VALUE;

  // Set by the worker while it runs.
  volatile boolean connecting;
  volatile @Nullable List<CounterRow> expected;

  /** Completes with whether every call got its verdict. */
  final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  Batch(long startedAt, boolean large, @Nullable Batch ahead) {
    this.startedAt = startedAt;
    this.large = large;
    this.ahead = ahead;
  }

  /**
   * Returns whether the ticket may join. Calls that wait long for locks are batched apart, and a
   * failed batch is split to find its bad call.
   */
  boolean suits(Ticket ticket, boolean sharded) {
    if (sharded && !tenants.contains(ticket.tenant)) {
      return false;
    }
    Call call = ticket.call;
    return calls.isEmpty()
        || ticket.isOver()
        || (calls.size() < Math.min(maxBatchCalls, call.maxBatchCalls)
            && calls.get(0).batchGroup() == call.batchGroup());
  }

  /**
   * Adds a ticket. A cost of 0 means that its call has ended, and the ticket only keeps its place
   * in the queues.
   */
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
      maxBatchCalls = Math.min(maxBatchCalls, call.maxBatchCalls);
      hidesCounters |= call.command.hidesCounters();
      lacksConnection |= call.lacksConnection;
    }
  }

  /** Puts the calls in arrival order, and notes which of them have overtaken another. */
  void seal() {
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
   * Chooses the strategy and the options, from what happened to its calls and to earlier batches.
   *
   * @param locked the rows that others hold; null if there has been none for a while
   */
  void advise(
      BatchStatistics statistics,
      WriterStatistics writers,
      boolean sharded,
      @Nullable Set<RowId> locked) {
    Set<Command> sized = new HashSet<>(0);
    Map<Command, Decision.Postponed> postponed = new HashMap<>(0);
    boolean checksHolds = false;
    boolean isFirstAttempt = locked == null;
    boolean needsLock = writers.needLock(this);
    for (Call call : calls) {
      isFirstAttempt &= call.failures == 0 && !call.missedCache;
      needsLock |= call.needsLock;
      checksHolds |= call.checksHolds;
      firstPart = Math.max(firstPart, call.firstPart);
      if (call.storedLines > 0) {
        sized.add(call.command);
      }
      if (level == 0 && writers.levelOf(call) > 0) {
        postponed.put(call.command, new Decision.Unwritten());
      }
    }
    strategy = needsLock ? Strategy.LOCKED : Strategy.OPTIMISTIC;
    writerLimit = writers.limit(limitLevel, calls.size());
    Batch first = ahead;

    boolean trustsCache = isFirstAttempt && !large && statistics.trustsCache();
    options =
        new Options(
            false,
            sharded,
            statistics.trustsIds(),
            trustsCache,
            checksHolds,
            !large,
            sized,
            outOfTurn,
            postponed,
            locked,
            first == null ? List.of() : requireNonNull(first.expected));
  }

  /**
   * Returns whether another batch may follow it. The writers of that batch could lock rows that
   * this batch's writers still need.
   */
  boolean mayLead() {
    return calls.size() >= LEAST_TO_OVERLAP
        && !large
        && !hidesCounters
        && calls.stream().noneMatch(call -> call.command.hasWriter());
  }

  /**
   * Returns whether few of its calls share a counter, so that merging more into one saves little.
   */
  boolean isSpread() {
    return following <= calls.size() / 8;
  }

  boolean mayBeFollowed() {
    return expected != null && !followed && !ended.isDone();
  }
}
