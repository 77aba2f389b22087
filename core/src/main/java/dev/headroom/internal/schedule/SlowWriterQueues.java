package dev.headroom.internal.schedule;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * The tickets that wait for slow writers, in one queue for each group that can share a batch. The
 * queues take turns, so a writer that hangs delays another writer by one batch. Calls that ran out
 * of time alone, as on a locked row, have lanes of their own, so that they delay no others.
 */
final class SlowWriterQueues {
  /**
   * The most batches for one writer. Headroom's own pool has 10 connections, and reads need some.
   */
  static final int SIDE_BY_SIDE = 6;

  private static final int LANES = 2;

  private record Group(
      List<Class<?>> writers, int level, int batchGroup, int maxBatchCalls, boolean splits) {
    boolean isAlone() {
      return maxBatchCalls == 1;
    }
  }

  private final Map<Group, Deque<Ticket>> queues = new LinkedHashMap<>();
  private final Set<Batch> runningAlone = new HashSet<>();
  private final Set<Batch> runningTogether = new HashSet<>();

  void add(Ticket ticket) {
    Call call = ticket.call;
    queues
        .computeIfAbsent(
            new Group(
                call.writers,
                ticket.level,
                call.batchGroup(),
                call.maxBatchCalls,
                ticket.batches > 1),
            group -> new ArrayDeque<>())
        .add(ticket);
  }

  boolean mayStart() {
    return !queues.isEmpty() && nextGroup().isPresent();
  }

  private Optional<Group> nextGroup() {
    return queues.keySet().stream()
        .filter(group -> lanesOf(group).size() < Math.max(LANES, batchesOf(group)))
        .findFirst();
  }

  /** The newest ticket has the latest estimate. */
  private int batchesOf(Group group) {
    return requireNonNull(queues.get(group)).getLast().batches;
  }

  private Set<Batch> lanesOf(Group group) {
    return group.isAlone() ? runningAlone : runningTogether;
  }

  /** Lets a batch take its share of the tickets from the queue whose turn it is. */
  Batch start(BiFunction<Deque<Ticket>, Integer, Batch> take) {
    Group group = nextGroup().orElseThrow();
    int batches = batchesOf(group);
    Deque<Ticket> queue = requireNonNull(queues.remove(group));
    int calls = queue.size() + lanesOf(group).stream().mapToInt(other -> other.calls.size()).sum();
    Batch batch = take.apply(queue, (calls + batches - 1) / batches);
    lanesOf(group).add(batch);
    if (!queue.isEmpty()) {
      queues.put(group, queue);
    }
    return batch;
  }

  void free(Batch batch) {
    runningAlone.remove(batch);
    runningTogether.remove(batch);
  }
}
