package dev.headroom.contract;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;

/** Runs work on many threads that start together. */
public final class Race {
  private Race() {}

  /** Returns each thread's result in order, once all have ended. Throws if any of them did. */
  public static <T> List<T> of(int threads, IntFunction<T> work) {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    CyclicBarrier start = new CyclicBarrier(threads);
    List<Callable<T>> runners = new ArrayList<>();
    for (int i = 0; i < threads; i++) {
      int number = i;
      runners.add(
          () -> {
            start.await();
            return work.apply(number);
          });
    }
    try {
      List<T> results = new ArrayList<>();
      for (Future<T> result : pool.invokeAll(runners)) {
        results.add(result.get());
      }
      return results;
    } catch (ExecutionException | InterruptedException e) {
      throw new AssertionError("A thread of the race failed", e);
    } finally {
      pool.shutdownNow();
    }
  }
}
