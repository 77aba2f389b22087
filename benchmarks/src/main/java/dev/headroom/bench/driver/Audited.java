package dev.headroom.bench.driver;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.bench.rivals.Answer;
import dev.headroom.bench.rivals.Counters;
import dev.headroom.bench.rivals.Rival;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.rivals.Totals;
import dev.headroom.bench.servers.Site;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** Sends requests to a rival, remembers its answers, and holds its store to them. */
public final class Audited {
  private final Counters counters;
  private final Shelf shelf;
  private final Supplier<int[]> carts;
  private final Totals atStart;
  private final LongAdder applied = new LongAdder();
  private final LongAdder rejected = new LongAdder();
  private final LongAdder refused = new LongAdder();
  private final LongAdder units = new LongAdder();

  public Audited(Counters counters, Shelf shelf) throws Exception {
    this(counters, shelf, shelf::pick);
  }

  Audited(Counters counters, Shelf shelf, Supplier<int[]> carts) throws Exception {
    this.counters = counters;
    this.shelf = shelf;
    this.carts = carts;
    this.atStart = counters.totals();
  }

  public static Audited open(Rival rival, Site site, Shelf shelf) throws Exception {
    Counters counters = rival.opener().open(site, shelf);
    site.analyse();
    return new Audited(counters, shelf);
  }

  public Counters counters() {
    return counters;
  }

  @CanIgnoreReturnValue
  public Answer deduct() throws Exception {
    String id = Ids.next();
    int[] items = carts.get();
    return count(counters.deduct(id, items), id, items);
  }

  public CompletableFuture<Answer> deductAsync() {
    String id = Ids.next();
    int[] items = carts.get();
    return counters.deductAsync(id, items).thenApply(answer -> count(answer, id, items));
  }

  private Answer count(Answer answer, String id, int[] items) {
    switch (answer) {
      case APPLIED -> {
        applied.increment();
        units.add(shelf.goods().unitsOf(id, items));
      }
      case REJECTED -> rejected.increment();
      case REFUSED -> refused.increment();
    }
    return answer;
  }

  public long applied() {
    return applied.sum();
  }

  public long answered() {
    return applied.sum() + rejected.sum() + refused.sum();
  }

  public long deadlocks() {
    return counters.deadlocks();
  }

  /** Fails unless the store holds exactly what the callers were told. No call may be in flight. */
  public void verify() throws Exception {
    Totals now = counters.totals();
    expect("units used", units.sum(), now.used() - atStart.used());
    expect("orders", shelf.checkout() ? applied.sum() : 0, now.orders() - atStart.orders());
    if (now.ledgerRows().isPresent()) {
      long written = now.ledgerRows().getAsLong() - atStart.ledgerRows().orElseThrow();
      expect("ledger rows", applied.sum() + rejected.sum(), written);
    }
  }

  public static void expect(String what, long expected, long found) {
    if (expected != found) {
      throw new IllegalStateException(
          "Wrong total of " + what + ": expected " + expected + ", found " + found);
    }
  }
}
