package dev.headroom.faults.fairness;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.headroom.AsyncHeadroom;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.faults.Answer;
import dev.headroom.faults.Shop;
import dev.headroom.faults.Waits;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;

/** Trouble from the callers' own code and threads. */
final class CallerTrouble {
  private static final Line LINE = Shop.PER_BUYER.counter("busy").line(1);
  private static final int READERS = 5_000;
  private static final Duration READING = Duration.ofSeconds(6);

  private CallerTrouble() {}

  static void callbacksWaitForFutures(Stage stage) {
    stage.startOthers();
    AsyncHeadroom async = stage.headroom.async();
    for (int n = 0; n < 3_000; n++) {
      String id = "outer-" + n;
      stage.trouble(
          () -> async.deduct(id, LINE).thenApply(first -> async.deduct(id + "-in", LINE).join()));
    }
  }

  static void manyReaders(Stage stage) throws InterruptedException {
    stage.headroom.deduct("first", LINE).orThrow();
    CountDownLatch go = new CountDownLatch(1);
    CountDownLatch done = new CountDownLatch(READERS);
    AtomicBoolean more = new AtomicBoolean(true);
    for (int n = 0; n < READERS; n++) {
      var unused =
          stage.threads.submit(
              () -> {
                go.await();
                while (more.get()) {
                  var answer =
                      stage.trouble(() -> completedFuture(stage.headroom.balance(LINE.counter())));
                  // A caller that repeated a refused call at once would only measure the processor.
                  Waits.pause(Duration.ofSeconds(answer.join().succeeded() ? 0 : 1));
                }
                done.countDown();
                return null;
              });
    }
    stage.startOthers();
    go.countDown();
    Waits.pause(READING);
    more.set(false);
    done.await();
  }

  /** The first call's own thread is in the function, so no timeout can answer that one. */
  static void limitFunctionHangsOnce(Stage stage) {
    AtomicBoolean called = new AtomicBoolean();
    CompletableFuture<Long> never = new CompletableFuture<>();
    Limit limit = Limit.named("contract").of(c -> called.getAndSet(true) ? 100L : never.join());
    Line line = limit.counter("merchant").line(1);
    stage.startOthers();
    try {
      var unused = stage.threads.submit(() -> stage.headroom.deduct("hangs", line));
      Waits.until("the function is called", called::get);
      stage.troubleBlocking(() -> stage.headroom.deduct("meanwhile", line));
      Waits.pause(Waits.DEFAULT_TIMEOUT.plusMillis(500));
      CompletableFuture<Answer> later =
          stage.troubleBlocking(() -> stage.headroom.deduct("later", line));
      stage.troubled.await();
      stage.softly.assertThat(later.join().succeeded()).as("a later call on the key").isTrue();
    } finally {
      never.complete(100L);
    }
  }
}
