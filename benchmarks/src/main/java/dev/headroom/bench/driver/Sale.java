package dev.headroom.bench.driver;

import dev.headroom.bench.rivals.Answer;
import dev.headroom.bench.rivals.Goods;
import dev.headroom.bench.rivals.Rival;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.servers.Site;
import java.time.Duration;
import java.util.Collection;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Twice as many buyers as units, for a new item in each turn. */
public final class Sale implements Turn {
  public static final int UNITS = 160;
  public static final Metric OVERSOLD = new Metric("Oversold");
  public static final Metric FALSE_REFUSALS = new Metric("False refusals");

  private static final Metric DEADLOCKS = new Metric("Deadlocks");
  private static final Metric ANSWERS = new Metric("Answers/s");

  /** Enough items for the longest warm-up and the most rounds. */
  private static final Shelf SHELF = new Shelf(Goods.STOCK, 1_000, UNITS, false, 0);

  /** One buyer's request, with the times around it. */
  record Attempt(long asked, long answered, Answer answer) {}

  private final AtomicInteger item = new AtomicInteger(-1);
  private final Audited target;
  private final int callers;

  public Sale(Rival rival, Site site, int callers) throws Exception {
    this.target =
        new Audited(rival.opener().open(site, SHELF), SHELF, () -> new int[] {item.get()});
    this.callers = callers;
  }

  @Override
  public Sample take(Duration ignored) throws Exception {
    if (item.incrementAndGet() == SHELF.items()) {
      throw new IllegalStateException("Every item is sold; use a shorter --warmup");
    }
    long deadlocksBefore = target.deadlocks();
    AtomicInteger buyers = new AtomicInteger(2 * UNITS);
    Queue<Attempt> attempts = new ConcurrentLinkedQueue<>();
    Callers.run(
        callers,
        () -> {
          while (buyers.getAndDecrement() > 0) {
            long asked = System.nanoTime();
            Answer answer = target.deduct();
            attempts.add(new Attempt(asked, System.nanoTime(), answer));
          }
        });
    target.verify();
    long first = attempts.stream().mapToLong(Attempt::asked).min().orElseThrow();
    long last = attempts.stream().mapToLong(Attempt::answered).max().orElseThrow();
    return new Sample()
        .put(ANSWERS, attempts.size() * 1e9 / (last - first))
        .put(OVERSOLD, (double) Math.max(0, sales(attempts).count() - UNITS))
        .put(FALSE_REFUSALS, (double) falseRefusals(attempts, UNITS))
        .put(DEADLOCKS, (double) (target.deadlocks() - deadlocksBefore));
  }

  private static Stream<Attempt> sales(Collection<Attempt> attempts) {
    return attempts.stream().filter(attempt -> attempt.answer() == Answer.APPLIED);
  }

  /** Counts buyers who were certainly turned away while units were left. Stock only falls. */
  static long falseRefusals(Collection<Attempt> attempts, int units) {
    long stockLeftUntil =
        sales(attempts).count() < units
            ? Long.MAX_VALUE
            : sales(attempts).mapToLong(Attempt::asked).max().orElseThrow();
    return attempts.stream()
        .filter(
            attempt -> attempt.answer() != Answer.APPLIED && attempt.answered() < stockLeftUntil)
        .count();
  }
}
