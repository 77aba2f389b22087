package dev.headroom.faults.fairness;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.Writes;
import dev.headroom.faults.Answer;
import dev.headroom.faults.Arrivals;
import dev.headroom.faults.Shop;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The unrelated calls: blocking and asynchronous, in the trouble's tenant and in another. */
final class Others {
  private static final int BURST = 20;

  private final List<Headroom> tenants;
  private final Executor threads;
  private final Calls bursts = new Calls();
  private Line shared;
  private int made;

  Others(Headroom headroom, Executor threads) {
    this.tenants = List.of(headroom, headroom.tenant("neighbour"));
    this.threads = threads;
    tenants.forEach(Shop::stock);
  }

  /** Makes a quarter of the calls deduct this line. */
  void alsoTake(Line line) {
    shared = line;
  }

  /** Makes calls for as long as {@code more} says, and waits for their answers. */
  List<Answer> offer(BooleanSupplier more) {
    Calls calls = new Calls();
    Arrivals arrivals = new Arrivals();
    while (more.getAsBoolean()) {
      // The second call of a pair may name the first, so it must not overtake it.
      CompletableFuture<Answer> last = completedFuture(null);
      for (int i = 0; i < 2; i++) {
        int n = made++;
        long due = arrivals.awaitNext();
        last = last.thenComposeAsync(earlier -> Answer.of(due, () -> call(n)), threads);
        calls.add(due, last);
      }
    }
    return Stream.concat(calls.await().stream(), bursts.await().stream()).toList();
  }

  /** Adds some calls at this very moment, in the trouble's tenant. */
  void burst(String name) {
    for (int n = 0; n < BURST; n++) {
      String id = name + "-" + n;
      Line item = Shop.item(n);
      long due = System.nanoTime();
      bursts.add(due, Answer.of(due, () -> tenants.get(0).async().deduct(id, item)));
    }
  }

  /** Each run of the shop's eight kinds of call goes one of the four ways. */
  private CompletableFuture<?> call(int n) {
    Headroom tenant = tenants.get(n / 8 % 2);
    return n / 16 % 2 == 0 ? call(tenant.async(), n) : completedFuture(call(tenant, n));
  }

  private <R> R call(Writes<R> writes, int n) {
    return shared != null && n % 16 < 4 ? writes.deduct(Shop.id(n), shared) : Shop.call(writes, n);
  }
}
