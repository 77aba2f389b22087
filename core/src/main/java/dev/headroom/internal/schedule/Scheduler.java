package dev.headroom.internal.schedule;

import static java.util.Objects.requireNonNull;

import dev.headroom.HeadroomListener.RetryCause;
import dev.headroom.OverloadedException;
import dev.headroom.internal.Settings;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.plan.Decision;
import java.util.ArrayList;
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
 * Large calls and sweeps have a lane of their own, one batch at a time. {@link Lanes} does this.
 *
 * <p><b>Trouble.</b> A batch waits only briefly for a lock. Calls that need what someone else
 * holds, a limit function's answer or a long sweep step aside behind an {@link Obstacles obstacle},
 * with later calls on their ids. All other calls of a failed batch go back to the head of the line,
 * as {@link Retries} says.
 *
 * <p><b>Writers.</b> A call whose writer is late leaves the lines of its counters, by the rule in
 * {@link WriterRecords}. Such calls have lanes of their own, and so do blocking calls whose writer
 * is lengthy.
 *
 * <p><b>Threads.</b> {@link GroupCommit} holds this object's monitor for every call of it, and that
 * guards all tickets, tenants, lines and obstacles. A {@link Batch} belongs to its worker from
 * {@link #next} until {@link #finished}. A {@link Call} ends under its own lock, on any thread.
 * Whatever could run a user's code is not done here, but returned by {@link #takeErrands}.
 */
final class Scheduler {
  private final Settings settings;
  private final Admission admission;
  private final Pace pace;
  private final Obstacles obstacles;
  private final Consumer<Obstacles.Obstacle> clearer;
  private final Lines lines = new Lines();
  private final Tenants tenants = new Tenants();
  private final Lanes lanes;
  private final WriterRecords writers;
  private final Retries retries;

  /** In the order of their deadlines. */
  private final Set<Call> unanswered = new LinkedHashSet<>();

  private List<Runnable> errands = new ArrayList<>();
  private long tickets;
  private int asynchronous;
  private final boolean sharded;

  /**
   * Calls that leave their lines for the lane of slow writers, as soon as their batch is taken
   * back.
   */
  private Obstacles.@Nullable Obstacle changingLanes;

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
    this.pace = new Pace(settings.timeout());
    this.writers = new WriterRecords(settings.timeout());
    this.retries = new Retries(writers, dice);
    this.obstacles = new Obstacles(settings.timeout());
    this.lanes = new Lanes(settings, sharded, pace, lines, tenants, this::timeOut);
  }

  /** Takes a call, or throws if there is no room for it. */
  void arrive(Call call, long now) {

    Tenant tenant = tenants.get(call.command.tenant());
    call.streak = WriterRecords.refuseIfFailing(call, tenant);
    admission.enter(call, () -> loadOn(call, tenant));
    WriterRecords.countAccepted(call.streak);
    call.deadline = now + settings.timeout().toNanos();
    call.tenant = tenant;
    tenant.count(call, 1, now);
    unanswered.add(call);
    asynchronous += call.isAsynchronous() ? 1 : 0;
    line(call);
  }

  /** Returns how many calls wait for the busiest of its counters. Steps count as one counter. */
  private int loadOn(Call call, Tenant tenant) {
    int load = call.command.target() == null ? 0 : tenant.steps;
    for (CallLine item : call.command.items()) {
      load = Math.max(load, lines.length(item.id()) + obstacles.length(item.id()));
    }
    return load;
  }

  private void line(Call call) {
    if (!obstacles.catches(call)) {
      Ticket ticket = new Ticket(call, tickets++);
      ticket.level = writers.levelOf(call);
      // Blocking calls that are under way together owe each other no order.
      ticket.splits =
          call.command.hasWriter()
              && asynchronous == 0
              && settings.maxTransactions() >= AsideQueues.SIDE_BY_SIDE
              && writers.isLengthy(call);
      ticket.aside = ticket.level > 0 || ticket.splits;
      lines.join(ticket);
      ticket.tenant.track(ticket);
      lanes.offer(ticket, false);
    }
  }

  /** Returns whether {@link #next} is worth a thread. */
  boolean mayStart(long now) {
    return lanes.mayStart(now);
  }

  /** Returns a batch to run now, if there is one. */
  @Nullable Batch next(long now) {
    Batch batch = lanes.next(now);
    if (batch != null) {

      batch.seal();
      batch.lockWait = pace.lockWait(batch, obstacles.areMany());
      batch.advise(pace, writers, sharded, obstacles.lockedRows(now));
    }
    return batch;
  }

  /** Takes a batch back from its worker. */
  void finished(Batch batch, Result result, long now) {
    lanes.free(batch);
    pace.learn(batch, result, now);
    writers.learn(batch, result, now - batch.startedAt, unanswered.size());
    tenants.resume();
    int failed = 0;
    List<Ticket> again = new ArrayList<>(0);
    for (Ticket ticket : batch.tickets) {
      ticket.batch = null;
      if (!ticket.isOver()) {
        Retries.Next next = retries.after(ticket, batch, result, now);
        failed += next instanceof Retries.Fail ? 1 : 0;
        proceed(ticket, next, now);
      }
      if (ticket.isOver()) {
        end(ticket, now);
      } else {
        again.add(ticket);
      }
    }
    if (failed < batch.calls.size()) {
      reportRetry(result);
    }
    for (int i = again.size() - 1; i >= 0; i--) {
      lanes.offer(again.get(i), !again.get(i).call.isLarge() || batch.large);
    }
    if (changingLanes != null) {
      cleared(changingLanes, now);
      changingLanes = null;
    }
    if (batch.large) {
      lanes.tooLate(now).forEach(this::refuse);
    }
  }

  private void proceed(Ticket ticket, Retries.Next next, long now) {
    Call call = ticket.call;
    if (next instanceof Retries.Fail failure) {
      ticket.moved = true;
      forget(call, now);
      errands.add(() -> call.fail(failure.what(), failure.cause()));
    } else if (next instanceof Retries.StepAside aside && call.isSweep()) {
      ticket.moved = true;
      forget(call, now);
      errands.add(() -> call.answer(aside.why()));
    } else {
      call.backInLine();
      if (next instanceof Retries.StepAside aside) {
        postpone(ticket, aside.why(), now);
      }
    }
  }

  private void reportRetry(Result result) {
    RetryCause cause =
        result.postponed().values().stream().anyMatch(Decision.Backlog.class::isInstance)
            ? RetryCause.EXPIRED_HOLDS
            : result.ending().cause;
    if (cause != null) {
      errands.add(() -> settings.listener().onRetry(cause));
    }
  }

  /** A large call learns now, and not at its deadline, that those before it will take too long. */
  private void refuse(Call call) {
    errands.add(
        () ->
            call.withdraw(
                new OverloadedException(
                    "The queue is full of large calls, which would outlast this one's timeout")));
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
      if (fresh != null && why instanceof Decision.Unwritten) {
        changingLanes = fresh;
      } else if (fresh != null && !(why instanceof Decision.Locked)) {
        errands.add(() -> clearer.accept(fresh));
      }
    }
  }

  /** Lets the tickets behind this one go, now or when it is its turn. */
  private void end(Ticket ticket, long now) {
    if (ticket.call.isDone()) {
      forget(ticket.call, now);
    }
    lines.leave(ticket, freed -> lanes.offer(freed, false));
  }

  private void forget(Call call, long now) {
    if (unanswered.remove(call)) {
      asynchronous -= call.isAsynchronous() ? 1 : 0;
      requireNonNull(call.tenant).count(call, -1, now);
      if (call.streak != null) {
        call.streak.callEnded();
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
    } else if (call.lacksConnection || lanes.areStuckConnecting(call, now)) {
      cause =
          "for a connection. The database is out of reach, or others hold every connection of the DataSource, as callers do that wait for Headroom while they have one";
    } else {
      cause =
          call.hasLeftTheQueue()
              ? "for the database"
              : "in the queue, behind calls that wait for the database";
    }
    errands.add(() -> call.timeOut(cause));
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
