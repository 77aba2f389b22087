package dev.headroom.internal.schedule;

import static java.util.Objects.requireNonNull;

import dev.headroom.spi.RequestId;
import dev.headroom.spi.RowId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A call's place in the queues. If the call ends early, the ticket stays, so that those behind it
 * keep their order.
 */
final class Ticket {
  final Call call;
  final Tenant tenant;
  final long number;

  /** The tickets that wait for this one. */
  final List<Ticket> behind = new ArrayList<>(1);

  /** How many tickets it waits for. */
  int waitsFor;

  /** Whether one of those shares an id with it. */
  boolean followsAnId;

  /** How many of those are in the batch that is forming, or in the one just ahead of that. */
  int passed;

  long passedFor = -1;
  @Nullable Batch batch;

  /** An earlier call that might make room for it, and is not in its batch. */
  @Nullable Ticket overtook;

  /** Whether its call has been set aside, or is about to fail. */
  boolean moved;

  boolean left;

  /**
   * Whether it waits for a slow writer, its own or that of a call on its id. It then keeps no place
   * on counters.
   */
  boolean aside;

  /** The level of its own writers. */
  int level;

  /** Among how many batches, which write at the same time, calls with its writers are split. */
  int batches = 1;

  Ticket(Call call, long number) {
    this.call = call;
    this.tenant = requireNonNull(call.tenant);
    this.number = number;
  }

  /** Passes on the rows in whose queues it is, ids first. */
  void forEachRow(Consumer<RowId> action) {
    call.forEachRow(
        row -> {
          if (!aside || row instanceof RequestId) {
            action.accept(row);
          }
        });
  }

  boolean isOver() {
    return moved || call.isDone();
  }
}
