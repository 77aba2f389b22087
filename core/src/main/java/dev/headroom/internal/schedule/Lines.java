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

/** Who waits for whom: a line of tickets for each id and each counter. A sweep stands in none. */
final class Lines {
  private static final class Line {
    @Nullable Ticket last;
    int length;
  }

  private final Map<RowId, Line> lines = new HashMap<>();
  private int size;
  private int steps;

  int size() {
    return size;
  }

  int length(RowId row) {
    Line line = lines.get(row);
    return line == null ? 0 : line.length;
  }

  /**
   * Returns whether nearly all tickets are among so many that wait for nobody, and none is a step.
   */
  boolean isSpread(int ready) {
    return steps == 0 && size - ready <= size / 8;
  }

  void join(Ticket ticket) {
    count(ticket, 1);
    ticket.forEachRow(
        row -> {
          Line line = lines.computeIfAbsent(row, r -> new Line());
          if (line.last != null) {
            link(line.last, ticket);
            ticket.followsAnId |= row instanceof RequestId;
            ticket.aside |= line.last.aside && !line.last.left;
          }
          line.last = ticket;
          line.length++;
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
   * Notes that the batch has the ticket or follows it, and tells of those that may now join it too.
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
   * Removes a ticket whose call is over, once it waits for nobody, and tells of those that this
   * frees.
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
          row -> lines.computeIfPresent(row, (r, line) -> --line.length == 0 ? null : line));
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
