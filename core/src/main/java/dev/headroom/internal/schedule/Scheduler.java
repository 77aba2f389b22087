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
 * <p><b>Order.</b> Each id and each counter has a queue ({@link RowQueues}), and a call's {@link
 * Ticket} joins the queue of each one that it names. A call may run once those ahead of it have
 * ended, or in the same batch as those. So calls that share an id or a counter keep their order.
 *
 * <p>A step such as a release names no counters, and so joins none of their queues. A later
 * deduction could pass it, and be rejected although the release makes room. Two rules prevent that.
 * The batches of a tenant with steps run one after another, unless one is slow. And a call that has
 * passed a step is not rejected for lack of room until the step has ended.
 *
 * <p><b>Batches.</b> No timer delays a call. It starts at once if nothing runs, and the next batch
 * forms while that one commits. Tenants take turns at filling a batch, and so do their counters, up
 * to a bound on its cost. A <i>lane</i> is a place for one running batch; {@link Lanes} says how
 * many may run at once.
 *
 * <p><b>Failures.</b> A batch waits only briefly for a lock. A call that needs a row which another
 * transaction has locked, a slow limit function or a long sweep is set aside ({@link Obstacles}),
 * together with later calls on its ids. The other calls of a failed batch return to the front of
 * the queue, as {@link Retries} says.
 *
 * <p><b>Writers.</b> A call whose writer runs out of time leaves the queues of its counters, so
 * that it delays no other call on them. Such calls have lanes of their own ({@link
 * SlowWriterQueues}), and so do blocking calls whose writer takes most of a transaction's time.
 *
 * <p><b>Threads.</b> {@link GroupCommit} holds this object's monitor for every call of it, and that
 * guards all tickets, tenants, queues and obstacles. A {@link Batch} belongs to its worker from
 * {@link #next} until {@link #finished}. A {@link Call} ends under its own lock, on any thread.
 * Whatever could run a user's code is not done here, but returned by {@link #takeDeferred}.
 */
final class Scheduler {
  private final Settings settings;
  private final Admission admission;
  private final BatchStatistics statistics;
  private final Obstacles obstacles;
  private final Consumer<Obstacles.Obstacle> clearer;
  private final RowQueues queues = new RowQueues();
  private final Tenants tenants = new Tenants();
  private final Lanes lanes;
  private final WriterStatistics writers;
  private final Retries retries;

  /** In the order of their deadlines. */
  private final Set<Call> unanswered = new LinkedHashSet<>();

  private List<Runnable> deferred = new ArrayList<>();
  private long tickets;
  private int asynchronous;
  private final boolean sharded;

  /** Calls that move to the queues of slow writers, as soon as their batch has finished. */
  private Obstacles.@Nullable Obstacle changingLanes;

  /**
   * Creates a scheduler.
   *
   * @param clearer starts the work that removes an obstacle other than a lock, and calls {@link
   *     #cleared} afterwards
   */
  Scheduler(
      Settings settings,
      boolean sharded,
      Admission admission,
      RandomGenerator random,
      Consumer<Obstacles.Obstacle> clearer) {
    this.settings = settings;
    this.sharded = sharded;
    this.admission = admission;
    this.clearer = clearer;
    this.statistics = new BatchStatistics(settings.timeout());
    this.writers = new WriterStatistics(settings.timeout());
    this.retries = new Retries(writers, random);
    this.obstacles = new Obstacles(settings.timeout());
    this.lanes = new Lanes(settings, sharded, statistics, queues, tenants, this::timeOut);
  }

  /** Takes a call, or throws if there is no room for it. */
  void arrive(Call call, long now) {

    Tenant tenant = tenants.get(call.command.tenant());
    call.streak = WriterStatistics.refuseIfFailing(call, tenant);
    admission.enter(call, () -> loadOn(call, tenant));
    WriterStatistics.countAccepted(call.streak);
    call.deadline = now + settings.timeout().toNanos();
    call.tenant = tenant;
    tenant.count(call, 1, now);
    unanswered.add(call);
    asynchronous += call.isAsynchronous() ? 1 : 0;
    enqueue(call, now);
  }

  /** Returns how many calls wait for the busiest of its counters. Steps count as one counter. */
  private int loadOn(Call call, Tenant tenant) {
    int load = call.command.target() == null ? 0 : tenant.steps;
    for (CallLine item : call.command.items()) {
      load = Math.max(load, queues.length(item.id()) + obstacles.length(item.id()));
    }
    return load;
  }

  private void enqueue(Call call, long now) {
    if (!obstacles.catches(call)) {
      Ticket ticket = new Ticket(call, tickets++);
      ticket.level = writers.levelOf(call);
      // Blocking calls that are under way together come from different threads, so they have no
      // order to keep.
      ticket.batches =
          asynchronous == 0
              ? Math.min(settings.maxTransactions(), writers.batchesFor(call, unanswered.size()))
              : 1;
      ticket.aside = ticket.level > 0 || ticket.batches > 1 || writers.keepsBlocking(call, now);
      queues.join(ticket);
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
      batch.lockWait = statistics.lockWait(batch, obstacles.areMany());
      batch.advise(statistics, writers, sharded, obstacles.lockedRows(now));
    }
    return batch;
  }

  /** Takes a batch back from its worker. */
  void finished(Batch batch, Result result, long now) {
    lanes.free(batch);
    statistics.learn(batch, result, now);
    writers.learn(batch, result, now, unanswered.size());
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
      deferred.add(() -> call.fail(failure.what(), failure.cause()));
    } else if (next instanceof Retries.SetAside aside && call.isSweep()) {
      ticket.moved = true;
      forget(call, now);
      deferred.add(() -> call.answer(aside.why()));
    } else {
      call.requeue();
      if (next instanceof Retries.SetAside aside) {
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
      deferred.add(() -> settings.listener().onRetry(cause));
    }
  }

  /** A large call learns now, and not at its deadline, that those before it will take too long. */
  private void refuse(Call call) {
    deferred.add(
        () ->
            call.withdraw(
                new OverloadedException(
                    "The queue is full of large calls, which would outlast this one's timeout")));
  }

  private void postpone(Ticket ticket, Decision.Postponed why, long now) {
    Call call = ticket.call;
    if (why instanceof Decision.TooLarge size) {
      call.storedLines = Math.max(call.storedLines, size.lines());
      ticket.tenant.track(ticket);
    } else if (why instanceof Decision.OutOfTurn) {
      queues.link(requireNonNull(ticket.overtook), ticket);
    } else if (!(why instanceof Decision.Behind)) {
      call.lockWaits += why instanceof Decision.Locked ? 1 : 0;
      Obstacles.Obstacle fresh = obstacles.setAside(ticket, why, now);
      if (fresh != null && why instanceof Decision.Unwritten) {
        changingLanes = fresh;
      } else if (fresh != null && !(why instanceof Decision.Locked)) {
        deferred.add(() -> clearer.accept(fresh));
      }
    }
  }

  /** Removes a ticket that is over from its queues, which frees those behind it. */
  private void end(Ticket ticket, long now) {
    if (ticket.call.isDone()) {
      forget(ticket.call, now);
    }
    queues.leave(ticket, freed -> lanes.offer(freed, false));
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

  /** Puts an obstacle's calls back in the queue. */
  void cleared(Obstacles.Obstacle obstacle, long now) {
    for (Call call : obstacles.remove(obstacle)) {
      if (call.isDone()) {
        forget(call, now);
      } else {
        enqueue(call, now);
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
    return unanswered.isEmpty() && queues.size() == 0 && obstacles.isEmpty();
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
    deferred.add(() -> call.timeOut(cause));
  }

  /** Returns what must be done outside the monitor. */
  List<Runnable> takeDeferred() {
    if (deferred.isEmpty()) {
      return List.of();
    }
    List<Runnable> taken = deferred;
    deferred = new ArrayList<>();
    return taken;
  }
}
