package dev.headroom.bench.driver;

import dev.headroom.bench.rivals.Answer;
import dev.headroom.bench.rivals.Counters;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.rivals.Totals;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/**
 * Several instances on one store. Each calling thread stays with one, and they are dealt evenly.
 */
public final class Fleet implements Counters {
  private static final Metric SMALLEST_SHARE = new Metric("Smallest share, %");

  private record Instance(Counters counters, LongAdder answers) {}

  private final List<Instance> instances;
  private final AtomicInteger threads = new AtomicInteger();

  @SuppressWarnings("ThreadLocalUsage") // The threads live for one turn.
  private final ThreadLocal<Instance> own;

  private Fleet(Counters first, int size) {
    instances =
        Stream.iterate(first, Counters::anotherInstance)
            .limit(size)
            .map(counters -> new Instance(counters, new LongAdder()))
            .toList();
    own = ThreadLocal.withInitial(() -> instances.get(threads.getAndIncrement() % size));
  }

  /** Returns a turn of blocking callers, with the share of the instance that was served least. */
  public static Turn blocking(Counters first, Shelf shelf, int instances, int callers)
      throws Exception {
    Fleet fleet = new Fleet(first, instances);
    Turn turn = ClosedLoop.blocking(new Audited(fleet, shelf), callers);
    return length -> turn.take(length).put(SMALLEST_SHARE, fleet.takeSmallestShare());
  }

  private double takeSmallestShare() {
    LongSummaryStatistics answers =
        instances.stream()
            .mapToLong(instance -> instance.answers().sumThenReset())
            .summaryStatistics();
    return 100.0 * answers.getMin() / Math.max(1, answers.getSum());
  }

  @Override
  public Answer deduct(String id, int[] items) throws Exception {
    Instance instance = own.get();
    instance.answers().increment();
    return instance.counters().deduct(id, items);
  }

  @Override
  public Totals totals() throws Exception {
    return instances.get(0).counters().totals();
  }
}
