package dev.headroom.scale;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Callers on threads of their own. Closing it waits for them all, and throws what one threw. */
final class Crowd implements AutoCloseable {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<CompletableFuture<Void>> callers;

  Crowd(int size, IntConsumer caller) {
    callers =
        IntStream.range(0, size)
            .mapToObj(i -> CompletableFuture.runAsync(() -> caller.accept(i), threads))
            .toList();
    threads.shutdown();
  }

  static void run(int size, IntConsumer caller) {
    new Crowd(size, caller).close();
  }

  @Override
  public void close() {
    CompletableFuture.allOf(callers.toArray(CompletableFuture<?>[]::new)).join();
  }
}
