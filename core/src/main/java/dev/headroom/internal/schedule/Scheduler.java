package dev.headroom.internal.schedule;

import static java.util.Objects.requireNonNull;

import dev.headroom.OverloadedException;
import dev.headroom.internal.Settings;
import dev.headroom.internal.model.Item;
import dev.headroom.internal.plan.Decision;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Decides which calls share the next transaction. It is a state machine: events come in with the
 * time, batches and probes go out, and it never blocks, reads a clock or starts a thread.
 *
 * <p><b>Order.</b> A call gets a {@link Ticket}, which follows the last ticket for each id and
 * counter that it names ({@link Lines}). It may leave once those have ended, or in the same batch.
 * So calls that share anything keep their order, and the rest owe each other nothing. A step such
 * as a release names no counters. Its tenant's batches therefore run one after another, unless one
 * is slow; and a call that has overtaken a step is not refused for want of room until that has
 * ended.
 *
 * <p><b>Batches.</b> No timer delays a call. It leaves at once if nothing runs, and the next batch
 * forms while that one commits. Tenants take turns at filling it, and so do their counters, up to a
 * bound on its cost. A second batch starts beside one that is spread over many counters or is
 * stalled. On one busy counter, it starts just behind: it inserts its ids while the first commits.
 * Large calls and sweeps have a lane of their own, one batch at a time.
 *
 * <p><b>Trouble.</b> A batch waits only briefly for a lock. Calls that need what someone else
 * holds, a limit function's answer or a long sweep step aside behind an {@link Obstacles obstacle},
 * with later calls on their ids. All other calls of a failed batch go back to the head of the line:
 * after a pause, in halves to find a culprit, or with a longer wait, as the failure suggests.
 *
 * <p><b>Threads.</b> {@link GroupCommit} holds this object's monitor for every call of it, and that
 * guards all tickets, tenants, lines and obstacles. A {@link Batch} belongs to its worker from
 * {@link #next} until {@link #finished}. A {@link Call} ends under its own lock, on any thread.
 * Whatever could run a user's code is not done here, but returned by {@link #takeErrands}.
 */
final class Scheduler {
  private static final long MILLI = 1_000_000;

  /** For so long, the batches of a tenant with steps wait for each other. */
  private static final long ORDERLY_NANOS = 100 * MILLI;

  private static final int SIDE_BY_SIDE = 2;
  private static final int MIN_CALLS_TO_SPLIT = 32;

  /** Below this, a second commit on the same counter costs more than overlapping saves. */
  static final int MIN_CALLS_TO_FOLLOW = 256;

  private static final int MAX_COST = 2_048;
  private static final int SMALL_COST = 64;
  private static final int MAX_LARGE_LINES = 5_000;
  private static final int MAX_WITHOUT_CONNECTION = 256;

  private final Settings settings;
  private final boolean sharded;
  private final Admission admission;
  private final Pace pace;
  private final Obstacles obstacles;
  private final Consumer<Obstacles.Obstacle> clearer;
  private final Lines lines = new Lines();
  private final Tenants tenants = new Tenants();
  private final Deque<Ticket> large = new ArrayDeque<>();
  private final List<Batch> running = new ArrayList<>();

  /** In the order of their deadlines. */
  private final Set<Call> unanswered = new LinkedHashSet<>();

  private List<Runnable> errands = new ArrayList<>();
  private long tickets;

  /**
   * Creates a scheduler.
   *
   * @param clearer told of each obstacle that is no lock; it must see that {@link #cleared} is
   *     called
   */
  Scheduler(
      Settings settings,
      boolean sharded,
      Admission admission,
      RandomGenerator dice,
      Consumer<Obstacles.Obstacle> clearer) {
    this.settings = settings;
    this.sharded = sharded;
    this.admission = admission;
    this.clearer = clearer;
    this.pace = new Pace(settings.timeout(), dice);
    this.obstacles = new Obstacles(settings.timeout());
  }

  /** Takes a call, or throws if there is no room for it. */
  void arrive(Call call, long now) {
    Tenant tenant = tenants.get(call.command.tenant());
    admission.enter(call, () -> loadOn(call, tenant));
    call.deadline = now + settings.timeout().toNanos();
    call.tenant = tenant;
    tenant.count(call, 1, now);
    unanswered.add(call);
    line(call);
  }

  /** Returns how many calls wait for the busiest of its counters. Steps count as one counter. */
  private int loadOn(Call call, Tenant tenant) {
    int load = call.command.target() == null ? 0 : tenant.steps;
    for (Item item : call.command.items()) {
      load = Math.max(load, lines.length(item.id()) + obstacles.length(item.id()));
    }
    return load;
  }

  private void line(Call call) {
    if (!obstacles.catches(call)) {
      Ticket ticket = new Ticket(call, tickets++);
      lines.join(ticket);
      ticket.tenant.track(ticket);
      offer(ticket, false);
    }
  }

  private void offer(Ticket ticket, boolean first) {
    if (ticket.waitsFor > 0 || ticket.batch != null) {
      return;
    }
    if (!ticket.call.isLarge()) {
      tenants.offer(ticket, first);
    } else if (first) {
      large.addFirst(ticket);
    } else {
      large.addLast(ticket);
    }
  }

  /** Returns whether {@link #next} is worth a thread. */
  boolean mayStart(long now) {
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
      boolean stalled = now - batch.startedAt > pace.stalledAfter(batch);
      if (batch.lacksConnection || !(stalled || batch.isSpread())) {
        return false;
      }
      moving += stalled ? 0 : 1;
    }
    return moving < SIDE_BY_SIDE;
  }

  private @Nullable Batch batchToFollow(long now) {
    if (running.size() != 1 || !pace.guessesHold || running.get(0).followed) {
      return null;
    }
    Batch ahead = running.get(0);
    int size = ahead.tickets.size();
    boolean worthIt =
        size >= MIN_CALLS_TO_FOLLOW
            && lines.size() - size >= Math.max(MIN_CALLS_TO_FOLLOW, size / 2);
    return worthIt && ahead.mayBeFollowed() && now - ahead.startedAt < ORDERLY_NANOS ? ahead : null;
  }

  /** Returns a batch to run now, if there is one. */
  @Nullable Batch next(long now) {
    if (!mayStart(now)) {
      return null;
    }
    // On a single lane, large calls and the others take turns.
    Batch batch =
        mayStartLarge() && !(pace.lastWasLarge && running.isEmpty() && tenants.haveCalls())
            ? takeLarge(now)
            : take(now);
    if (batch.tickets.isEmpty()) {
      return mayStartLarge() ? start(takeLarge(now), now) : null;
    }
    return start(batch, now);
  }

  private Batch start(Batch batch, long now) {
    pace.lastWasLarge = batch.large;
    batch.seal(pace.lockWait(batch, obstacles.areMany()), obstacles.lockedRows(now));
    running.add(batch);
    return batch;
  }

  private Batch takeLarge(long now) {
    Batch batch = new Batch(now, true, null);
    for (Ticket ticket = large.peek(); ticket != null; ticket = large.peek()) {
      if (!batch.tickets.isEmpty()
          && (batch.cost + ticket.call.lines() > MAX_LARGE_LINES
              || !batch.suits(ticket, sharded))) {
        break;
      }
      board(large.remove(), batch, ticket.call.lines(), now);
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
      ahead.tickets.forEach(ticket -> lines.pass(ticket, batch, tenants::offerBehind));
    } else if (!sharded && !batch.forCrowd && !allowAnother(running, now)) {
      return batch;
    }
    // Of two batches on different counters, one works while the other waits for the disk.
    int waiting = tenants.ready();
    boolean split =
        running.isEmpty()
            && settings.maxTransactions() > 1
            && waiting >= MIN_CALLS_TO_SPLIT
            && lines.isSpread(waiting);
    int share = Math.min(settings.maxBatchSize(), split ? (waiting + 1) / 2 : Integer.MAX_VALUE);
    Tenant tenant = null;
    // Batches that are slow for their size look stalled too. More of them would only slow each
    // other.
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
      if (mayBoard(ticket, batch, now)) {
        // A line on a counter that the batch has already costs far less than one on a new counter.
        boolean behind = tenants.take(tenant) && ticket.call.command.target() == null;
        board(ticket, batch, (behind ? 1 : 4) * ticket.call.lines(), now);
        lines.pass(ticket, batch, tenants::offerBehind);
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

  private boolean mayBoard(Ticket ticket, Batch batch, long now) {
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
          && now - other.startedAt < ORDERLY_NANOS
          && (other.hidesCounters || ticket.call.command.hidesCounters())) {
        return false;
      }
    }
    return true;
  }

  private void board(Ticket ticket, Batch batch, int cost, long now) {
    Call call = ticket.call;
    if (!ticket.isOver() && call.deadline - now < pace.margin()) {
      // It would spoil the batch by running out of time just before the commit.
      ticket.moved = true;
      timeOut(call, now);
    }
    batch.add(ticket, !ticket.moved && call.start() ? cost : 0);
  }

  /** Takes a batch back from its worker. */
  void finished(Batch batch, long now) {
    running.remove(batch);
    batch.isRunning = false;
    batch.tenants.forEach(tenant -> tenant.running.remove(batch));
    pace.learn(batch, now);
    tenants.resume();
    List<Ticket> again = new ArrayList<>(0);
    for (Ticket ticket : batch.tickets) {
      ticket.batch = null;
      Decision.Postponed why = batch.postponed.get(ticket.call);
      if (!ticket.isOver()) {
        ticket.call.backInLine();
        if (why != null) {
          postpone(ticket, why, now);
        } else {
          pace.retry(ticket, batch, now);
        }
      }
      if (ticket.isOver()) {
        end(ticket, now);
      } else {
        again.add(ticket);
      }
    }
    for (int i = again.size() - 1; i >= 0; i--) {
      offer(again.get(i), !again.get(i).call.isLarge() || batch.large);
    }
    if (batch.large) {
      refuseWhatCannotFinish(now);
    }
  }

  private void postpone(Ticket ticket, Decision.Postponed why, long now) {
    Call call = ticket.call;
    if (why instanceof Decision.TooLarge size) {
      call.storedLines = size.lines();
      ticket.tenant.track(ticket);
    } else if (why instanceof Decision.OutOfTurn) {
      lines.link(requireNonNull(ticket.overtook), ticket);
    } else if (!(why instanceof Decision.Behind)) {
      call.lockWaits += why instanceof Decision.Locked ? 1 : 0;
      Obstacles.Obstacle fresh = obstacles.setAside(ticket, why, now);
      if (fresh != null && !(why instanceof Decision.Locked)) {
        errands.add(() -> clearer.accept(fresh));
      }
    }
  }

  /** Lets the tickets behind this one go, now or when it is its turn. */
  private void end(Ticket ticket, long now) {
    if (ticket.call.isDone()) {
      forget(ticket.call, now);
    }
    lines.leave(ticket, freed -> offer(freed, false));
  }

  private void forget(Call call, long now) {
    if (unanswered.remove(call)) {
      requireNonNull(call.tenant).count(call, -1, now);
    }
  }

  /**
   * A large call learns now, and not at its deadline, that the calls before it will take too long.
   */
  private void refuseWhatCannotFinish(long now) {
    long finish = now;
    for (Ticket ticket : large) {
      long needs =
          ticket.isOver() || ticket.call.isSweep() ? 0 : pace.nanosFor(ticket.call.lines());
      if (finish != now && finish + needs - ticket.call.deadline > 0) {
        errands.add(
            () ->
                ticket.call.withdraw(
                    new OverloadedException(
                        "The queue is full of large calls, which would outlast this one's timeout")));
      } else {
        finish += needs;
      }
    }
  }

  /** Returns a locked row to look at now, if there is one. */
  Obstacles.@Nullable Probe nextProbe(long now) {
    return obstacles.nextProbe(now);
  }

  void probed(Obstacles.Probe probe, boolean free, long now) {
    obstacles.probed(probe, now);
    if (free) {
      cleared(probe.obstacle(), now);
    }
  }

  /** Puts an obstacle's calls back in line. */
  void cleared(Obstacles.Obstacle obstacle, long now) {
    for (Call call : obstacles.remove(obstacle)) {
      if (call.isDone()) {
        forget(call, now);
      } else {
        line(call);
      }
    }
  }

  /** Ends the calls that are past their deadline. */
  void tick(long now) {
    while (!unanswered.isEmpty()) {
      Call call = unanswered.iterator().next();
      if (!call.isDone()) {
        if (call.deadline - now > 0) {
          break;
        }
        timeOut(call, now);
      }
      forget(call, now);
    }
    tenants.resume();
    tenants.forgetIdle(now);
  }

  /** Returns whether it needs no ticks. */
  boolean isIdle() {
    return unanswered.isEmpty() && lines.size() == 0 && obstacles.isEmpty();
  }

  private void timeOut(Call call, long now) {
    String cause;
    if (call.lastWaitedFor != null && !call.lacksConnection) {
      cause = call.lastWaitedFor;
    } else if (call.lacksConnection
        || running.stream()
            .anyMatch(
                batch ->
                    batch.connecting
                        && now - batch.startedAt > pace.stalledAfter(batch)
                        && (!sharded || batch.tenants.contains(call.tenant)))) {
      cause =
          "for a connection. The database is out of reach, or others hold every connection of the DataSource, as callers do that wait for Headroom while they have one";
    } else {
      cause =
          call.hasLeftTheQueue()
              ? "for the database"
              : "in the queue, behind calls that wait for the database";
    }
    errands.add(() -> call.fail("Timed out waiting " + cause, null));
  }

  /** Returns what must be done outside the monitor. */
  List<Runnable> takeErrands() {
    if (errands.isEmpty()) {
      return List.of();
    }
    List<Runnable> taken = errands;
    errands = new ArrayList<>();
    return taken;
  }
}
