package dev.headroom.faults.fairness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Balance;
import dev.headroom.Counter;
import dev.headroom.CounterFamily;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.NotAppliedException;
import dev.headroom.Outcome;
import dev.headroom.Stock;
import dev.headroom.StockLevel;
import dev.headroom.Window;
import dev.headroom.faults.Shop;
import dev.headroom.faults.Waits;
import dev.headroom.jdbi.JdbiHeadroom;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An application in a JVM of its own, so that its heap holds nothing of another scenario. Its last
 * line says what it found, and its exit code whether that is right.
 */
final class HeapProbe {
  static final Duration ROLLING_LENGTH = Duration.ofDays(30);
  static final Limit ROLLING = Limit.named("spend").per(Window.rolling(ROLLING_LENGTH)).of(1_000);
  static final Stock STOCK = Stock.named("perishable");
  static final int WINDOWS = 48_000;
  static final int ITEMS_WITH_LOTS = 55_000;
  static final int WIDE = 5_000;
  static final int WIDE_LOTS = 365;
  static final int UNITS_A_LOT = 10;

  private static final int MAX_CACHED_MEGABYTES = 32;
  private static final int WIDE_UNITS = WIDE_LOTS * UNITS_A_LOT;

  /** What the application does. */
  enum Load {
    CACHED_WINDOWS,
    CACHED_LOTS,
    CACHED_KEYS,
    CACHED_HOLDS,
    WIDE_DEDUCT,
    WIDE_LEVELS,
    WIDE_BALANCES,
    WIDE_CHECK
  }

  private final Headroom headroom;

  private HeapProbe(Headroom headroom) {
    this.headroom = headroom;
  }

  public static void main(String[] arguments) {
    try (JdbiHeadroom headroom = JdbiHeadroom.builder(arguments[1]).build()) {
      System.out.println(new HeapProbe(headroom).run(Load.valueOf(arguments[0])));
    } catch (RuntimeException | AssertionError e) {
      e.printStackTrace(System.out);
      System.out.println(e.toString().replaceAll("\\s+", " "));
      System.exit(1);
    }
  }

  private String run(Load load) {
    // The pool, the threads and the loaded classes are no cache.
    Shop.stock(headroom);
    callAll(400, 1, n -> Shop.call(headroom.async(), n));
    return switch (load) {
      case CACHED_WINDOWS -> fillCaches(WINDOWS, 200, n -> deductOne(ROLLING, n));
      case CACHED_LOTS -> fillCaches(ITEMS_WITH_LOTS, 200, n -> deductOne(STOCK, n));
      case CACHED_KEYS -> fillCaches(120_000, 500, this::deductUnderLongNames);
      case CACHED_HOLDS -> fillCaches(20_000, 200, this::reserveUnderLongNames);
      case WIDE_DEDUCT -> callWide(this::deductAll);
      case WIDE_LEVELS ->
          callWide(
              counters ->
                  whole(headroom.levels(counters).values().stream().map(StockLevel::balance)));
      case WIDE_BALANCES -> callWide(all -> whole(headroom.balances(all).values().stream()));
      case WIDE_CHECK -> callWide(all -> headroom.check(lines(all, WIDE_UNITS)).isEmpty());
    };
  }

  private String fillCaches(int calls, int atOnce, IntFunction<CompletableFuture<Outcome>> call) {
    long before = liveBytes();
    callAll(calls, atOnce, call);
    long megabytes = (liveBytes() - before) >> 20;
    assertThat(megabytes).as("MB of live heap added").isLessThan(MAX_CACHED_MEGABYTES);
    return megabytes + " MB of live heap added";
  }

  private CompletableFuture<Outcome> deductOne(CounterFamily family, int n) {
    return headroom.async().deduct("sale-" + n, family.counter(Integer.toString(n)).line(1));
  }

  /** Each of these letters takes three bytes, and nine once the tenant is encoded. */
  private CompletableFuture<Outcome> deductUnderLongNames(int n) {
    Headroom tenant = headroom.tenant("가".repeat(80) + n);
    return tenant.async().deduct("sale", Shop.PER_BUYER.counter(longKey(n)).line(1));
  }

  /** The holds share their counters, so it is the holds that weigh. */
  private CompletableFuture<Outcome> reserveUnderLongNames(int n) {
    List<Line> lines =
        IntStream.range(0, 4)
            .mapToObj(key -> Shop.PER_BUYER.counter(longKey(key)).line(1))
            .toList();
    return headroom.note("n".repeat(990) + n).async().reserve(longKey(n), Shop.TTL, lines);
  }

  private static String longKey(int n) {
    return "k".repeat(240) + n;
  }

  /** The call must give the right answer, or be refused at once and change nothing. */
  private String callWide(Function<List<Counter>, Boolean> isRight) {
    List<Counter> counters =
        IntStream.range(0, WIDE).mapToObj(n -> STOCK.counter(Integer.toString(n))).toList();
    long start = System.nanoTime();
    String end;
    try {
      assertThat(isRight.apply(counters)).as("the answer is right").isTrue();
      end = "answered in " + Waits.since(start).toMillis() + " ms";
    } catch (NotAppliedException | IllegalArgumentException e) {
      Duration took = Waits.since(start);
      assertThat(took).as("until refused with %s", e).isLessThan(Waits.SLACK);
      assertThat(headroom.balance(counters.get(0)).used()).isZero();
      end = "refused in " + took.toMillis() + " ms: " + e.getMessage();
    }
    headroom.deduct("afterwards", counters.get(0).line(1)).orThrow();
    return end;
  }

  private boolean deductAll(List<Counter> counters) {
    return headroom.deduct("wide", lines(counters, 1)).isApplied()
        && headroom.balance(counters.get(WIDE - 1)).available().intValueExact() == WIDE_UNITS - 1;
  }

  private static boolean whole(Stream<Balance> balances) {
    return balances.filter(b -> b.available().intValueExact() == WIDE_UNITS).count() == WIDE;
  }

  private static List<Line> lines(List<Counter> counters, long amount) {
    return counters.stream().map(counter -> counter.line(amount)).toList();
  }

  private static void callAll(int calls, int atOnce, IntFunction<CompletableFuture<Outcome>> call) {
    for (int from = 0; from < calls; from += atOnce) {
      IntStream.range(from, Math.min(calls, from + atOnce))
          .mapToObj(call)
          .toList()
          .forEach(outcome -> outcome.join().orThrow());
    }
  }

  private static long liveBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
