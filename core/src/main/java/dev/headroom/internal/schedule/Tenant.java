package dev.headroom.internal.schedule;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One tenant's part in the scheduler. */
final class Tenant {
  /** Tickets with none ahead of them. */
  final Deque<Ticket> ready = new ArrayDeque<>(2);

  /** Tickets that wait only for those in the batch that is forming. */
  final Deque<Ticket> behind = new ArrayDeque<>(2);

  final List<Batch> running = new ArrayList<>(1);

  /** Its steps and large calls, which others may overtake, in order. */
  private final SortedSet<Ticket> overtaken =
      new TreeSet<>(Comparator.comparingLong(ticket -> ticket.number));

  /** The writers whose last call for it has failed. */
  final Map<Class<?>, WriterStatistics.Streak> failingWriters = new HashMap<>(0);

  int calls;
  int steps;
  boolean inRing;
  boolean wasServed;
  long lastActive;

  /** After a failure, its next batch starts no earlier. */
  long notBefore;

  boolean backsOff;

  void count(Call call, int change, long now) {
    calls += change;
    steps += call.command.target() == null ? 0 : change;
    wasServed |= change < 0;
    lastActive = now;
  }

  @Nullable Ticket peek() {
    return ready.isEmpty() ? behind.peek() : ready.peek();
  }

  void track(Ticket ticket) {
    if (!ticket.call.isSweep()
        && !ticket.aside
        && (ticket.call.isLarge() || ticket.call.command.hidesCounters())) {
      overtaken.add(ticket);
    }
  }

  void untrack(Ticket ticket) {
    if (!overtaken.isEmpty()) {
      overtaken.remove(ticket);
    }
  }

  /** Returns the first of its steps, or of its steps and large calls, that is not in the batch. */
  @SuppressWarnings("ReferenceEquality")
  @Nullable Ticket firstOutside(Batch batch, boolean stepsOnly) {
    for (Ticket ticket : overtaken) {
      if (ticket.batch != batch
          && !ticket.isOver()
          && (!stepsOnly || ticket.call.command.hidesCounters())) {
        return ticket;
      }
    }
    return null;
  }
}
