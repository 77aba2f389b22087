package dev.headroom.internal.schedule;

import dev.headroom.internal.plan.Decision;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.RowId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The calls that are set aside, by what they wait for. A locked row is <i>probed</i> by a
 * transaction that tries to lock only that row. Two probes at a time wait in the database's lock
 * queue, because polling never gets a row for which others keep waiting. Further rows are polled,
 * one at a time, so that they use one connection in all.
 */
final class Obstacles {
  private static final int WAITING_PROBES = 2;
  private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
  private static final long FIRST_PAUSE = SECOND / 40;
  private static final long PAUSE_PER_ROW = SECOND / 100;

  /** One row that cannot be used yet, and the calls that wait for it, in order. */
  static final class Obstacle {
    final RowId row;
    final Decision.Postponed why;
    final Call first;
    private final List<Call> calls = new ArrayList<>();
    private boolean probing;
    private int probes;
    private long nextProbe;

    private Obstacle(RowId row, Decision.Postponed why, Call first, long now) {
      this.row = row;
      this.why = why;
      this.first = first;
      this.nextProbe = now;
    }

    String describe() {
      if (why instanceof Decision.Locked) {
        return "while another transaction held the counter or the id";
      }
      if (why instanceof Decision.Unwritten) {
        return "for a slow writer";
      }
      return why instanceof Decision.Backlog
          ? "for the counter's expired holds to be given back"
          : "for the limit function";
    }
  }

  /** A look at a locked row, which may wait this long for it. */
  record Probe(Obstacle obstacle, Duration lockWait) {}

  private final long longestWait;

  /** In the order in which they are probed. */
  private final Map<RowId, Obstacle> byRow = new LinkedHashMap<>();

  /** The ids of the calls that are set aside, so that a confirm cannot overtake its reserve. */
  private final Map<RowId, Obstacle> byId = new HashMap<>();

  /** Workers read this one. */
  private final Set<RowId> locked = ConcurrentHashMap.newKeySet();

  private long lastLocked;
  private boolean hadLocks;
  private int waitingProbes;
  private boolean polling;

  Obstacles(Duration timeout) {
    longestWait = Math.max(SECOND, timeout.toNanos() / 2);
  }

  boolean isEmpty() {
    return byRow.isEmpty();
  }

  /** Returns whether so many rows stay locked that the next lock found is likely to last too. */
  boolean areMany() {
    return locked.size() > WAITING_PROBES
        && byRow.values().stream()
                .filter(obstacle -> obstacle.probes > 0)
                .limit(WAITING_PROBES + 1)
                .count()
            > WAITING_PROBES;
  }

  int length(RowId row) {
    Obstacle obstacle = byRow.get(row);
    return obstacle == null ? 0 : obstacle.calls.size();
  }

  /**
   * Returns the rows that other transactions have locked, or null if there has been none for a
   * while.
   */
  @Nullable Set<RowId> lockedRows(long now) {
    hadLocks = !locked.isEmpty() || (hadLocks && now - lastLocked < SECOND);
    lastLocked = locked.isEmpty() ? lastLocked : now;
    return hadLocks ? locked : null;
  }

  /** Sets the call aside if it names what others wait for already. */
  boolean catches(Call call) {
    if (byRow.isEmpty() || call.isSweep()) {
      return false;
    }
    List<RowId> rows = new ArrayList<>();
    call.forEachRow(rows::add);
    for (RowId row : rows) {
      Obstacle obstacle = byId.getOrDefault(row, byRow.get(row));
      if (obstacle != null) {
        add(call, obstacle);
        return true;
      }
    }
    return false;
  }

  /**
   * Moves the call aside, with those behind it on its ids or on that row. Returns the obstacle if
   * it is new.
   */
  @Nullable Obstacle setAside(Ticket ticket, Decision.Postponed why, long now) {
    RowId row;
    if (why instanceof Decision.NeedsLimits limits) {
      row = limits.questions().get(0).item().id();
    } else if (why instanceof Decision.Unwritten) {
      // No call can name the empty id.
      row = new RequestId("", "");
    } else {
      row = why instanceof Decision.Locked lock ? lock.row() : ((Decision.Backlog) why).counter();
    }
    boolean isNew = !byRow.containsKey(row);
    Obstacle obstacle = byRow.computeIfAbsent(row, r -> new Obstacle(r, why, ticket.call, now));
    if (obstacle.why instanceof Decision.Locked) {
      locked.add(row);
    }
    Queue<Ticket> toVisit = new PriorityQueue<>(Comparator.comparingLong(t -> t.number));
    Set<Ticket> seen = new HashSet<>();
    toVisit.add(ticket);
    for (Ticket next = toVisit.poll(); next != null; next = toVisit.poll()) {
      boolean free = next.batch == null || !next.batch.isRunning;
      if (!next.isOver() && free) {
        next.call.requeue();
        if (next.equals(ticket)) {
          add(next.call, obstacle);
        }
        next.moved = next.equals(ticket) || catches(next.call);
      }
      if (next.isOver()) {
        next.behind.stream().filter(seen::add).forEach(toVisit::add);
      }
    }
    return isNew ? obstacle : null;
  }

  private void add(Call call, Obstacle obstacle) {
    call.lastWaitedFor = obstacle.describe();
    obstacle.calls.add(call);
    call.command.ids().forEach(id -> byId.putIfAbsent(id, obstacle));
  }

  List<Call> remove(Obstacle obstacle) {
    byRow.remove(obstacle.row);
    locked.remove(obstacle.row);
    obstacle.calls.forEach(call -> detach(call, obstacle));
    return obstacle.calls;
  }

  private void detach(Call call, Obstacle obstacle) {

    call.command.ids().forEach(id -> byId.remove(id, obstacle));
  }

  @Nullable Probe nextProbe(long now) {
    if (locked.isEmpty() || (polling && waitingProbes == WAITING_PROBES)) {
      return null;
    }
    for (Obstacle obstacle : byRow.values()) {
      if (obstacle.why instanceof Decision.Locked
          && !obstacle.probing
          && now - obstacle.nextProbe >= 0) {
        if (!dropEndedCalls(obstacle)) {
          remove(obstacle);
          return nextProbe(now);
        }
        obstacle.probing = true;
        if (waitingProbes == WAITING_PROBES) {
          polling = true;
          return new Probe(obstacle, Duration.ZERO);
        }
        waitingProbes++;
        return new Probe(
            obstacle,
            Duration.ofNanos(Math.min(longestWait, SECOND << Math.min(obstacle.probes, 8))));
      }
    }
    return null;
  }

  /** Returns whether any call is left. */
  private boolean dropEndedCalls(Obstacle obstacle) {
    if (obstacle.calls.stream().anyMatch(Call::isDone)) {
      List<Call> all = List.copyOf(obstacle.calls);
      all.forEach(call -> detach(call, obstacle));
      obstacle.calls.clear();
      all.stream().filter(call -> !call.isDone()).forEach(call -> add(call, obstacle));
    }
    return !obstacle.calls.isEmpty();
  }

  void probed(Probe probe, long now) {
    Obstacle obstacle = probe.obstacle;
    if (probe.lockWait.isZero()) {
      polling = false;
    } else {
      waitingProbes--;
    }
    obstacle.probing = false;
    obstacle.nextProbe =
        now + (probe.lockWait.isZero() ? FIRST_PAUSE + byRow.size() * PAUSE_PER_ROW : FIRST_PAUSE);
    obstacle.probes++;
    byRow.remove(obstacle.row);
    byRow.put(obstacle.row, obstacle);
  }
}
