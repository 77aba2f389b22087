package dev.headroom.bench.driver;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Threads that run one task together. */
public final class Callers {
  /** A piece of work that may fail. */
  public interface Task {
    void run() throws Exception;
  }

  private Callers() {}

  /** Runs the task on each thread, and waits for all. A failure in any of them is thrown. */
  public static void run(int threads, Task task) throws Exception {
    run(threads, () -> {}, task, () -> {});
  }

  /**
   * As {@link #run(int, Task)}. This thread runs {@code ready} once all threads exist, then lets
   * them go and runs {@code meanwhile}.
   */
  public static void run(int threads, Task ready, Task task, Task meanwhile) throws Exception {
    ExecutorService executor = Executors.newFixedThreadPool(threads);
    CountDownLatch go = new CountDownLatch(1);
    try {
      List<Future<Boolean>> callers = new ArrayList<>();
      for (int i = 0; i < threads; i++) {
        callers.add(
            executor.submit(
                () -> {
                  go.await();
                  task.run();
                  return true;
                }));
      }
      ready.run();
      go.countDown();
      meanwhile.run();
      for (Future<Boolean> caller : callers) {
        caller.get(2, TimeUnit.MINUTES);
      }
    } finally {
      executor.shutdownNow();
    }
  }
}
