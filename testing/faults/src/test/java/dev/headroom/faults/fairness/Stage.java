package dev.headroom.faults.fairness;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.faults.Answer;
import dev.headroom.faults.Stranger;
import dev.headroom.faults.Waits;
import dev.headroom.jdbi.JdbiHeadroom;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.assertj.core.api.SoftAssertions;

/** What one scenario plays on: a new database, a Headroom with default settings, and the others. */
final class Stage implements AutoCloseable {
  /** Enough calls for a p99, however soon the trouble is over. */
  private static final Duration SHORTEST = Duration.ofSeconds(6);

  final Stranger stranger = new Stranger();
  final MovableClock clock = new MovableClock();
  final JdbiHeadroom headroom = JdbiHeadroom.builder(stranger.url).clock(clock).build();
  final ExecutorService threads = Executors.newCachedThreadPool();
  final Others others = new Others(headroom, threads);
  final Calls troubled = new Calls();

  /** Calls that share a counter or a writer with the trouble, and must still be applied. */
  final Calls innocent = new Calls();

  final SoftAssertions softly;

  private final Duration warmUp;
  private CompletableFuture<List<Answer>> measured = completedFuture(List.of());
  private String remark = "";
  private volatile boolean over;

  Stage(Duration warmUp, SoftAssertions softly) throws SQLException {
    this.warmUp = warmUp;
    this.softly = softly;
  }

  /** Warms the others up, then measures them until the scenario ends. */
  void startOthers() {
    long cold = System.nanoTime();
    others.offer(() -> Waits.since(cold).compareTo(warmUp) < 0);
    long warm = System.nanoTime();
    measured =
        CompletableFuture.supplyAsync(
            () -> others.offer(() -> !over || Waits.since(warm).compareTo(SHORTEST) < 0), threads);
  }

  /** Makes a call of the trouble, on this thread. */
  @CanIgnoreReturnValue
  CompletableFuture<Answer> trouble(Supplier<CompletableFuture<?>> call) {
    long due = System.nanoTime();
    CompletableFuture<Answer> answer = Answer.of(due, call);
    troubled.add(due, answer);
    return answer;
  }

  /** Makes an innocent call, on this thread. */
  void innocent(Supplier<CompletableFuture<?>> call) {
    long due = System.nanoTime();
    innocent.add(due, Answer.of(due, call));
  }

  /** Sets what the scenario's row says beside its calls. */
  void remark(String text) {
    remark = text;
  }

  /** Makes a blocking call of the trouble, on a thread of its own. */
  @CanIgnoreReturnValue
  CompletableFuture<Answer> troubleBlocking(Supplier<?> call) {
    return trouble(() -> CompletableFuture.supplyAsync(call, threads));
  }

  /** Waits for the trouble's calls, and then for the others. */
  Result finish() {
    List<Answer> answers = troubled.await();
    List<Answer> neighbours = innocent.await();
    over = true;
    return new Result(measured.join(), answers, neighbours, remark);
  }

  @Override
  public void close() throws SQLException {
    over = true;
    threads.shutdownNow();
    stranger.close();
    // An instance that the scenario has wedged must not keep the next one from running.
    CompletableFuture.runAsync(headroom::close, task -> new Thread(task).start())
        .completeOnTimeout(null, Waits.DEFAULT_TIMEOUT.toSeconds(), TimeUnit.SECONDS)
        .join();
  }
}
