package dev.headroom.internal.limits;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.internal.Caches;
import dev.headroom.internal.GrowingPool;
import dev.headroom.internal.Settings;
import dev.headroom.internal.Texts;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.Definition;
import dev.headroom.internal.plan.Decision;
import dev.headroom.spi.CounterId;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Runs users' limit functions and keeps their answers. Calls that arrive together share one run.
 * Nobody waits long for a run: it is then given up, though a late answer is still taken.
 */
public final class LimitFunctions {
  private static final Logger log = LoggerFactory.getLogger(LimitFunctions.class);
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(1);
  private static final long PATIENCE_WHILE_FAILING = PATIENCE / 10;
  private static final long QUICK = TimeUnit.MILLISECONDS.toNanos(5);
  private static final int SLOW_RUNS = 3;
  private static final int RUNS_PER_LIMIT = 256;

  private static final int MAX_ANSWERS_BYTES = 4_000_000;

  /** An entry without its texts. A failure has a stack trace too. */
  private static final int ANSWER_BYTES = 450;

  private static final int FAILURE_BYTES = 16_000;

  /** A limit that is built anew for each call has another function object, of the same class. */
  record Key(CounterId counter, Class<?> function) {
    static Key of(CallLine item) {
      return new Key(item.id(), lookupOf(item).function().getClass());
    }

    int bytes() {
      return Character.BYTES * (counter.tenant().length() + counter.text().length())
          + counter.bytes().length;
    }
  }

  /**
   * What the runs for one counter have come to.
   *
   * @param amount the last known amount
   * @param at when that was asked for, by the builder's clock
   * @param tookNanos how long that took
   * @param uses how often it has been used since it was near its end
   * @param settledNanos when the last run ended or was given up
   * @param answered whether that run gave the amount
   * @param thrown what it threw
   * @param failures how many refreshes in a row have failed
   */
  record CachedLimit(
      @Nullable BigDecimal amount,
      long at,
      long tookNanos,
      AtomicInteger uses,
      long settledNanos,
      boolean answered,
      @Nullable RuntimeException thrown,
      int failures) {
    static final CachedLimit NONE =
        new CachedLimit(null, 0, 0, new AtomicInteger(), 0, false, null, 0);

    CachedLimit failed(@Nullable RuntimeException thrown, int more) {
      return new CachedLimit(
          amount, at, tookNanos, uses, System.nanoTime(), false, thrown, failures + more);
    }

    /** A service that keeps failing is asked once a second, and not once for each call. */
    boolean isResting() {
      return failures > 3 && System.nanoTime() - settledNanos < PATIENCE;
    }
  }

  final Settings settings;

  /**
   * The joined calls that have asked a function, whose answers others may have only from the row.
   */
  final Map<Key, CompletableFuture<Boolean>> opening = new ConcurrentHashMap<>();

  final Definitions definitions = new Definitions();

  private final Cache<Key, CachedLimit> answers =
      Caches.ofBytes(
          MAX_ANSWERS_BYTES,
          (key, answer) -> key.bytes() + (answer.thrown == null ? ANSWER_BYTES : FAILURE_BYTES));

  /** How many runs in a row were slow. One may have been a pause of the machine. */
  private final Cache<Class<?>, Integer> slow = Caches.of(1_000);

  private final AsyncCache<Key, CachedLimit> running =
      Caffeine.newBuilder().executor(Runnable::run).buildAsync();

  /** A pool for each limit, so that a function which hangs keeps no other from running. */
  private final Cache<String, GrowingPool> pools = Caches.of(1_000);

  private final Function<String, Executor> poolOf;

  public LimitFunctions(Settings settings) {
    this.settings = settings;
    this.poolOf =
        limit ->
            pools.get(limit, name -> new GrowingPool("limit", RUNS_PER_LIMIT, settings.executor()));
  }

  public void forget() {
    answers.invalidateAll();
    definitions.forget();
  }

  /** Runs every function on this executor. */
  public LimitFunctions(Settings settings, Executor executor) {
    this.settings = settings;
    this.poolOf = limit -> executor;
  }

  CachedLimit known(Key key) {
    return requireNonNullElse(answers.getIfPresent(key), CachedLimit.NONE);
  }

  boolean isQuick(CallLine item) {
    return requireNonNullElse(slow.getIfPresent(Key.of(item).function), 0) < SLOW_RUNS;
  }

  void markSlow(CallLine item) {
    slow.put(Key.of(item).function, SLOW_RUNS);
  }

  /** Runs the function on this thread, and tells nobody. */
  CachedLimit run(CallLine item) {
    long at = settings.now();
    long started = System.nanoTime();
    try {
      BigDecimal amount = lookupOf(item).limitOf(item.inItsWindow());
      long ended = System.nanoTime();
      return new CachedLimit(
          amount, at, ended - started, new AtomicInteger(), ended, true, null, 0);
    } catch (Throwable e) {
      return CachedLimit.NONE.failed(
          e instanceof RuntimeException own
              ? own
              : new IllegalStateException("The limit function of " + item.counter() + " failed", e),
          0);
    }
  }

  /**
   * Starts a run unless there is one, and completes with what is known when that has ended or is
   * given up.
   *
   * @param caller the calling thread, if the run belongs there
   * @param onlyFor gets a timely answer in place of everyone, if the call is in a transaction
   */
  @CanIgnoreReturnValue
  @SuppressWarnings({"FutureReturnValueIgnored", "ReferenceEquality"})
  CompletableFuture<CachedLimit> ask(
      Decision.Question question,
      @Nullable Executor caller,
      @Nullable Consumer<CachedLimit> onlyFor) {
    CallLine item = question.item();
    Key key = Key.of(item);
    CompletableFuture<CachedLimit> settled = new CompletableFuture<>();
    CompletableFuture<CachedLimit> shared = running.get(key, (k, executor) -> settled);
    if (shared != settled) {
      return shared;
    }
    long asked = System.nanoTime();
    CompletableFuture<Optional<CachedLimit>> ended = new CompletableFuture<>();
    FutureTask<Boolean> task =
        new FutureTask<>(
            () -> {
              CachedLimit meanwhile = known(key);
              if (!meanwhile.answered || meanwhile.settledNanos - asked < 0) {
                CachedLimit answer = run(item);
                if (onlyFor != null && answer.answered && !settled.isDone()) {
                  onlyFor.accept(answer);
                  answers
                      .asMap()
                      .computeIfPresent(key, (k, last) -> last.failures > 0 ? null : last);
                  meanwhile = CachedLimit.NONE;
                } else {
                  meanwhile = record(key, question, answer, settled.isDone());
                }
              }
              return ended.complete(Optional.of(meanwhile));
            });
    ended
        .copy()
        .completeOnTimeout(Optional.empty(), patienceFor(key), TimeUnit.NANOSECONDS)
        .thenAccept(
            inTime -> {
              CachedLimit known =
                  inTime.orElseGet(() -> record(key, question, CachedLimit.NONE, false));
              running.asMap().remove(key, settled);
              settled.complete(known);
            });
    if (caller != null) {
      caller.execute(task);
    } else {
      poolOf.apply(item.counter().name()).execute(task);
      ended
          .thenApply(Optional::isPresent)
          .orTimeout(settings.timeout().toNanos(), TimeUnit.NANOSECONDS)
          .exceptionally(hung -> task.cancel(true));
    }
    return settled;
  }

  long patienceFor(Key key) {
    CachedLimit last = known(key);
    long patience =
        last.failures > 0 ? PATIENCE_WHILE_FAILING : Math.max(PATIENCE, 3 * last.tookNanos);
    return Math.min(patience, settings.timeout().toNanos() / 2);
  }

  private CachedLimit record(Key key, Decision.Question question, CachedLimit run, boolean late) {
    if (run.answered && run.tookNanos < QUICK) {
      slow.invalidate(key.function);
    } else if (run.thrown == null) {
      slow.asMap().merge(key.function, 1, (runs, one) -> Math.min(SLOW_RUNS, runs + one));
    }
    if (run.answered) {
      return requireNonNull(
          answers
              .asMap()
              .merge(
                  key,
                  run,
                  (last, next) ->
                      late && last.amount != null && last.at >= next.at && last.answered
                          ? last
                          : next));
    }
    if (late && question.isRefresh()) {
      return known(key);
    }
    CachedLimit now =
        requireNonNull(
            answers
                .asMap()
                .compute(
                    key,
                    (k, last) ->
                        requireNonNullElse(last, CachedLimit.NONE)
                            .failed(run.thrown, question.isRefresh() ? 1 : 0)));
    if (question.isRefresh()) {
      Throwable failure =
          run.thrown != null
              ? run.thrown
              : new TimeoutException("The limit function did not answer in time");
      log.atLevel(now.failures == 1 ? Level.WARN : Level.DEBUG)
          .setCause(failure)
          .log(
              "Could not refresh an amount of the limit {}; the last known one stays in force",
              Texts.oneLine(question.item().counter().name()));
      settings.listener().onLimitFailure(failure);
    }
    return now;
  }

  private static Definition.Lookup lookupOf(CallLine item) {
    return (Definition.Lookup) item.counter().definition().amount();
  }

  public void close() {
    pools.asMap().values().forEach(pool -> pool.stop(Duration.ZERO));
  }
}
