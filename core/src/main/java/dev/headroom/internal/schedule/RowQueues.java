package dev.headroom.internal.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.spi.RequestId;
import dev.headroom.spi.RowId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Which call waits for which: a queue of tickets for each id and each counter. A sweep is in none.
 */
final class RowQueues {
  private static final class RowQueue {
    @Nullable Ticket last;
    int length;
  }

  private final Map<RowId, RowQueue> queues = new HashMap<>();
  private int size;
  private int steps;

  int size() {
    return size;
  }

  int length(RowId row) {
    RowQueue queue = queues.get(row);
    return queue == null ? 0 : queue.length;
  }

  /**
   * Returns whether nearly all tickets are ready, which means that few share a counter, and none is
   * a step.
   */
  boolean isSpread(int ready) {
    return steps == 0 && size - ready <= size / 8;
  }

  void join(Ticket ticket) {
    count(ticket, 1);
    ticket.forEachRow(
        row -> {
          RowQueue queue = queues.computeIfAbsent(row, r -> new RowQueue());
          if (queue.last != null) {
            link(queue.last, ticket);
            ticket.followsAnId |= row instanceof RequestId;
            ticket.aside |= queue.last.aside && !queue.last.left;
          }
          queue.last = ticket;
          queue.length++;
        });
  }

  @SuppressWarnings("ReferenceEquality")
  void link(Ticket earlier, Ticket later) {
    List<Ticket> behind = earlier.behind;
    if (!earlier.left && (behind.isEmpty() || behind.get(behind.size() - 1) != later)) {
      behind.add(later);
      later.waitsFor++;
    }
  }

  /**
   * Notes that the ticket is in the batch, or in the batch just ahead. Passes on the tickets behind
   * it that may now join the batch too.
   */
  void pass(Ticket ticket, Batch batch, Consumer<Ticket> mayJoin) {
    for (Ticket next : ticket.behind) {
      next.passed = next.passedFor == batch.number ? next.passed + 1 : 1;
      next.passedFor = batch.number;
      // Its claim on the id would only wait for the batch ahead.
      boolean mustWait =
          next.call.isLarge() || next.aside || (batch.ahead != null && next.followsAnId);
      if (next.passed == next.waitsFor && next.batch == null && !mustWait) {
        mayJoin.accept(next);
      }
    }
  }

  /**
   * Removes a ticket whose call is over, once no ticket is ahead of it. Passes on the tickets that
   * are now first.
   */
  void leave(Ticket first, Consumer<Ticket> freed) {
    first.tenant.untrack(first);
    Deque<Ticket> more = null;
    for (Ticket ticket = first.waitsFor == 0 && !first.left ? first : null;
        ticket != null;
        ticket = more == null ? null : more.poll()) {
      ticket.left = true;
      ticket.tenant.untrack(ticket);
      count(ticket, -1);
      ticket.forEachRow(
          row -> queues.computeIfPresent(row, (r, queue) -> --queue.length == 0 ? null : queue));
      for (Ticket next : ticket.behind) {
        if (--next.waitsFor == 0 && next.batch == null) {
          if (next.isOver()) {
            more = requireNonNullElse(more, new ArrayDeque<>());
            more.add(next);
          } else {
            freed.accept(next);
          }
        }
      }
      ticket.behind.clear();
    }
  }

  private void count(Ticket ticket, int change) {
    size += change;
    steps += ticket.call.command.hidesCounters() ? change : 0;
  }
}
