package dev.headroom.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Outcome;
import dev.headroom.OverloadedException;
import dev.headroom.Reason;
import dev.headroom.Stock;
import dev.headroom.jdbi.JdbiHeadroom;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Measurements for {@code scripts/soak overload}. */
@Tag("overload")
class OverloadTest {
  private static final long MEGABYTE = 1 << 20;
  private static final int IN_FLIGHT = 4_096;
  private static final Duration SLICE = Duration.ofSeconds(4);
  private static final List<Counter> ITEMS =
      IntStream.range(0, 1_000).mapToObj(i -> Stock.named("shelf").counter("item-" + i)).toList();

  private final JdbiHeadroom.Builder builder =
      JdbiHeadroom.builder(Server.newDatabase()).installSchema();
  private final AtomicLong applied = new AtomicLong();
  private final AtomicLong failed = new AtomicLong();
  private JdbiHeadroom headroom;
  private long sent;
  private long refused;

  @AfterEach
  void close() {
    headroom.close();
  }

  @Test
  void tenTimesCapacityIsRefusedAtOnceInFlatMemory() {
    // With the default, capacity is more than a tenth of what one thread can offer.
    headroom = builder.maxBatchSize(32).build();
    assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(256 * MEGABYTE);
    headroom
        .restock("stock", ITEMS.stream().map(item -> item.line(1_000_000_000)).toList())
        .orThrow();
    ratePerSecond(80_000, this::buyCart, Outcome::isApplied);
    long capacity = ratePerSecond(30_000, this::buyCart, Outcome::isApplied);
    long before = sent;

    List<Long> offered = new ArrayList<>();
    List<Long> throughput = new ArrayList<>();
    List<Long> heap = new ArrayList<>();
    for (int slice = 0; slice < 6; slice++) {
      long started = System.nanoTime();
      long sentBefore = sent;
      long appliedBefore = applied.get();
      offerForASlice(10 * capacity);
      offered.add(perSecond(sent - sentBefore, started));
      throughput.add(perSecond(applied.get() - appliedBefore, started));
      ManagementFactory.getMemoryMXBean().gc();
      heap.add(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / MEGABYTE);
    }
    Waits.until("all are answered", () -> before + refused + applied.get() + failed.get() == sent);

    System.out.printf(
        "Capacity %d/s%n  offered/s: %s%n  applied/s: %s%n  live heap, MB: %s%n"
            + "  %d applied, %d refused at once, %d failed later%n",
        capacity, offered, throughput, heap, applied.get(), refused, failed.get());
    assertThat(median(offered)).as("the load that was offered").isGreaterThan(capacity * 95 / 10);
    assertThat(failed).as("accepted calls that failed").hasValue(0);
    // The thread that offers the load competes for the same processors.
    assertThat(median(throughput)).isGreaterThan(capacity / 2);
    assertThat(median(heap.subList(3, 6))).isLessThan(median(heap.subList(0, 3)) + 16);
    long used =
        headroom.balances(ITEMS).values().stream().mapToLong(b -> b.used().longValueExact()).sum();
    assertThat(used).isEqualTo(2 * (before + applied.get()));
  }

  @Test
  void aSoldOutItemDoesNotSlowDown() {
    headroom = builder.build();
    Counter item = ITEMS.get(0);
    headroom.restock("stock", item.line(10_000)).orThrow();
    // With open holds, every refusal has to look for expired ones first.
    ratePerSecond(
        10_000,
        n -> headroom.async().reserve(id(n), Duration.ofHours(1), item.line(1)),
        Outcome::isApplied);

    List<Long> rates = new ArrayList<>();
    for (int tenth = 0; tenth < 10; tenth++) {
      rates.add(
          ratePerSecond(
              100_000,
              n -> headroom.async().deduct(id(n), item.line(1)),
              outcome ->
                  outcome instanceof Outcome.Rejected no && no.reason() == Reason.INSUFFICIENT));
    }

    System.out.println("Sold out: refusals/s in each 100,000 of a million: " + rates);
    // The first tenth is warm-up.
    assertThat(median(rates.subList(7, 10))).isGreaterThan(median(rates.subList(1, 4)) * 3 / 4);
  }

  private CompletableFuture<Outcome> buyCart(long n) {
    Counter first = ITEMS.get((int) (n % ITEMS.size()));
    Counter second = ITEMS.get((int) ((n * 7 + 1) % ITEMS.size()));
    return headroom.async().deduct(id(n), List.of(first.line(1), second.line(1)));
  }

  private static String id(long n) {
    return "order-" + (1_000_000_000 + n);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The counts have every result.
  private void offerForASlice(long rate) {
    long started = System.nanoTime();
    for (long i = 0; Waits.since(started).compareTo(SLICE) < 0; i++) {
      Waits.pauseUntil(started + i * 1_000_000_000 / rate);
      CompletableFuture<Outcome> call = buyCart(sent++);
      // Only a refusal that is there when the call returns counts as one.
      if (call.isDone()
          && call.handle((ok, failure) -> failure instanceof OverloadedException).join()) {
        refused++;
      } else {
        call.whenComplete(
            (ok, failure) -> (ok != null && ok.isApplied() ? applied : failed).incrementAndGet());
      }
    }
  }

  /** Makes the calls as fast as they are answered, and checks each answer. */
  @SuppressWarnings("FutureReturnValueIgnored") // The count has every result.
  private long ratePerSecond(
      int calls, LongFunction<CompletableFuture<Outcome>> call, Predicate<Outcome> expected) {
    Semaphore window = new Semaphore(IN_FLIGHT);
    AtomicLong right = new AtomicLong();
    long started = System.nanoTime();
    for (int i = 0; i < calls; i++) {
      window.acquireUninterruptibly();
      call.apply(sent++)
          .whenComplete(
              (outcome, failure) -> {
                right.addAndGet(outcome != null && expected.test(outcome) ? 1 : 0);
                window.release();
              });
    }
    window.acquireUninterruptibly(IN_FLIGHT);
    assertThat(right).hasValue(calls);
    return perSecond(calls, started);
  }

  private static long perSecond(long count, long startedNanos) {
    return count * 1_000_000_000 / Waits.since(startedNanos).toNanos();
  }

  private static long median(List<Long> values) {
    List<Long> sorted = new ArrayList<>(values);
    Collections.sort(sorted);
    return sorted.get(sorted.size() / 2);
  }
}
