package dev.headroom.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Counter;
import dev.headroom.HeadroomListener;
import dev.headroom.Limit;
import dev.headroom.NotAppliedException;
import dev.headroom.Outcome;
import dev.headroom.jdbi.JdbiHeadroom;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a user's own code does to one call stays with that call, and every answer is true. */
class UserCodeTest {
  private static final String URL = Server.newDatabase();
  private static final AtomicInteger TENANTS = new AtomicInteger();
  private static final Counter COUNTER = Limit.named("limit").of(1_000_000).counter("shared");

  private final String tenant = "tenant-" + TENANTS.incrementAndGet();
  private final JdbiHeadroom root = builder().build();
  private final JdbiHeadroom headroom = root.tenant(tenant);

  private static JdbiHeadroom.Builder builder() {
    // Longer than any wait here, so that no call ends by its deadline instead.
    return JdbiHeadroom.builder(URL).installSchema().timeout(Waits.PATIENCE.multipliedBy(2));
  }

  @AfterEach
  void close() {
    root.close();
  }

  @Test
  void throwingLimitFunctionFailsOnlyItsOwnCall() {
    RuntimeException down = new IllegalStateException("The contract service is down");
    Limit limit =
        Limit.named("contract")
            .of(
                counter -> {
                  if (counter.key().equals("bad")) {
                    throw down;
                  }
                  return 1_000L;
                });
    List<CompletableFuture<Outcome>> calls = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      Counter contract = limit.counter(i % 4 == 0 ? "bad" : "good");
      calls.add(headroom.async().deduct("id-" + i, List.of(COUNTER.line(1), contract.line(1))));
    }

    for (int i = 0; i < 40; i++) {
      if (i % 4 == 0) {
        assertThatThrownBy(calls.get(i)::join).hasCause(down);
        assertThat(headroom.request("id-" + i)).isEmpty();
      } else {
        assertThat(calls.get(i).join().isApplied()).isTrue();
      }
    }
    assertUsed(30);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void throwingListenerChangesNoOutcome(boolean throwsError) {
    AtomicInteger thrown = new AtomicInteger();
    HeadroomListener listener =
        (HeadroomListener)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {HeadroomListener.class},
                (proxy, method, arguments) -> {
                  thrown.incrementAndGet();
                  throw throwsError
                      ? new NoClassDefFoundError("metrics")
                      : new IllegalStateException("metrics");
                });
    try (JdbiHeadroom noisy = builder().listener(listener).build()) {
      assertThat(noisy.tenant(tenant).deduct("blocking", COUNTER.line(1)).isApplied()).isTrue();
      assertThat(noisy.tenant(tenant).async().deduct("async", COUNTER.line(1)))
          .succeedsWithin(Waits.PATIENCE)
          .matches(Outcome::isApplied);
    }
    assertThat(thrown).hasValueGreaterThan(3);
    assertUsed(2);
  }

  @Test
  void throwingCallbacksHarmNoOtherCall() throws SQLException {
    List<CompletableFuture<Void>> callbacks;
    try (Connection foreign = lockTheCounter()) {
      callbacks =
          deductions("thrower", 50).stream()
              .map(
                  call ->
                      call.thenAccept(
                          outcome -> {
                            throw new AssertionError("A bug in the callback");
                          }))
              .toList();
      foreign.rollback();
    }

    assertAllApplied(deductions("other", 50));
    callbacks.forEach(c -> assertThatThrownBy(c::join).hasCauseInstanceOf(AssertionError.class));
    assertUsed(100);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100})
  void blockingCallbacksHarmNoOtherCall(int blockers) throws SQLException {
    Semaphore gate = new Semaphore(0);
    List<CompletableFuture<Void>> callbacks;
    // The lock keeps each future open until it has its callback.
    try (Connection foreign = lockTheCounter()) {
      callbacks =
          deductions("blocker", blockers).stream()
              .map(call -> call.thenRun(gate::acquireUninterruptibly))
              .toList();
      foreign.rollback();
    }
    try {
      Waits.until("a callback blocks", gate::hasQueuedThreads);
      assertThat(headroom.deduct("blocking", COUNTER.line(1)).isApplied()).isTrue();
      assertAllApplied(deductions("other", 50));
      assertThat(callbacks).noneMatch(CompletableFuture::isDone);
    } finally {
      gate.release(blockers);
    }
    assertUsed(blockers + 51);
  }

  @Test
  void cancelledFutureMeansNothingWasApplied() {
    List<CompletableFuture<Outcome>> calls = new ArrayList<>();
    for (int i = 0; i < 600; i++) {
      calls.add(headroom.async().deduct("id-" + i, COUNTER.line(1)));
      // The target may be queued, running or done by now.
      if (i % 2 == 1) {
        CompletableFuture<Outcome> target =
            calls.get(i - ThreadLocalRandom.current().nextInt(Math.min(i, 30)));
        assertThat(target.cancel(true)).isEqualTo(target.isCancelled());
        Waits.pause(Duration.ofMillis(1));
      }
    }

    List<CompletableFuture<Outcome>> kept = calls.stream().filter(c -> !c.isCancelled()).toList();
    assertAllApplied(kept);
    assertThat(headroom.history(COUNTER, 0, 1_000))
        .extracting(entry -> entry.requestId())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, calls.size())
                .filter(i -> !calls.get(i).isCancelled())
                .mapToObj(i -> "id-" + i)
                .toList());
  }

  @Test
  void futureBehindALockCanBeCancelled() throws SQLException {
    try (Connection foreign = lockTheCounter()) {
      CompletableFuture<Outcome> call = headroom.async().deduct("cancelled", COUNTER.line(1));
      Waits.until("it can be withdrawn", () -> call.cancel(true));
      foreign.rollback();
    }

    assertThat(headroom.deduct("cancelled", COUNTER.line(1)).replayed()).isFalse();
    assertUsed(1);
  }

  @Test
  void interruptedCallersAreToldTheTruth() throws Exception {
    List<FutureTask<Integer>> callers = new ArrayList<>();
    List<Thread> threads = new ArrayList<>();
    AtomicInteger refused = new AtomicInteger();
    for (int t = 0; t < 8; t++) {
      String name = "caller-" + t;
      FutureTask<Integer> caller = new FutureTask<>(() -> deductThroughInterrupts(name, refused));
      callers.add(caller);
      threads.add(new Thread(caller));
    }
    threads.forEach(Thread::start);
    Waits.until(
        "the callers end",
        () -> {
          threads.get(ThreadLocalRandom.current().nextInt(threads.size())).interrupt();
          return callers.stream().allMatch(FutureTask::isDone);
        });

    int applied = 0;
    for (FutureTask<Integer> caller : callers) {
      applied += caller.get();
    }
    assertUsed(applied);
  }

  /** Goes on until both answers have been seen often, and returns how many calls were applied. */
  private int deductThroughInterrupts(String name, AtomicInteger refused) {
    int applied = 0;
    for (int i = 0; applied < 30 || refused.get() < 30; i++) {
      try {
        headroom.deduct(name + "-" + i, COUNTER.line(1)).orThrow();
        applied++;
        Thread.interrupted();
      } catch (NotAppliedException e) {
        assertThat(Thread.interrupted()).as("the interrupt is kept").isTrue();
        refused.incrementAndGet();
      }
    }
    return applied;
  }

  private Connection lockTheCounter() throws SQLException {
    Connection foreign = DriverManager.getConnection(URL);
    foreign.setAutoCommit(false);
    headroom.in(foreign).deduct("foreign", COUNTER.line(1)).orThrow();
    return foreign;
  }

  private List<CompletableFuture<Outcome>> deductions(String prefix, int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> headroom.async().deduct(prefix + "-" + i, COUNTER.line(1)))
        .toList();
  }

  private static void assertAllApplied(List<CompletableFuture<Outcome>> calls) {
    Waits.until("the calls end", () -> calls.stream().allMatch(CompletableFuture::isDone));
    assertThat(calls).allMatch(call -> call.join().isApplied());
  }

  private void assertUsed(int amount) {
    assertThat(headroom.balance(COUNTER).used().intValueExact()).isEqualTo(amount);
  }
}
