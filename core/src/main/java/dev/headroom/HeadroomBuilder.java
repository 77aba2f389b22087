package dev.headroom;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.internal.Durations;
import dev.headroom.internal.GuardedListener;
import dev.headroom.internal.Settings;
import dev.headroom.spi.CounterStore;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The settings that apply whatever the database.
 *
 * @param <B> the concrete builder
 */
public abstract class HeadroomBuilder<B extends HeadroomBuilder<B>> {
  private final List<HeadroomListener> listeners = new ArrayList<>();
  private @Nullable Clock clock;
  private @Nullable Executor executor;
  private BooleanSupplier callersTransaction = () -> false;
  private Duration timeout = Duration.ofSeconds(10);
  private int queueCapacity = 20_000;
  private int maxBatchSize = 2_048;
  private int maxTransactions = 20;
  private boolean sweeper = true;
  private Duration sweepInterval = Duration.ofSeconds(1);
  private int sweepChunk = 500;
  private @Nullable Duration retention;

  /** Starts with the defaults. */
  protected HeadroomBuilder() {}

  /** Returns {@code this}. */
  protected abstract B self();

  /** The clock for windows and deadlines. Default: the database's time. */
  @CanIgnoreReturnValue
  public B clock(Clock clock) {
    this.clock = requireNonNull(clock, "clock");
    return self();
  }

  /**
   * How long a write on its own may take, including its wait in the queue and any retries: 10 ms to
   * 1 h. Default: 10 s.
   */
  @CanIgnoreReturnValue
  public B timeout(Duration timeout) {
    this.timeout = Durations.within("timeout", timeout, Duration.ofMillis(10), Duration.ofHours(1));
    return self();
  }

  /** Returns the timeout that is set. */
  protected Duration timeout() {
    return timeout;
  }

  /**
   * How many calls may be waiting for their outcome. Further calls throw {@link
   * OverloadedException}. There is room for 25% more calls, so that the counters and tenants that
   * filled the queue do not shut out the others. Default: 20,000.
   */
  @CanIgnoreReturnValue
  public B queueCapacity(int calls) {
    this.queueCapacity = within("queueCapacity", calls, 10_000_000);
    return self();
  }

  /** The most requests in one transaction: 1 to 10,000. Default: 2,048. */
  @CanIgnoreReturnValue
  public B maxBatchSize(int requests) {
    this.maxBatchSize = within("maxBatchSize", requests, 10_000);
    return self();
  }

  /**
   * The most batches that run at once, each on its own connection: 1 to 256. On one database server
   * Headroom usually runs one or two, and more while writers are slow. Default: 20.
   */
  @CanIgnoreReturnValue
  public B maxTransactions(int transactions) {
    this.maxTransactions = within("maxTransactions", transactions, 256);
    return self();
  }

  /**
   * Whether a background thread {@linkplain Maintenance#sweep sweeps} expired holds. No verdict
   * depends on it. Default: true.
   */
  @CanIgnoreReturnValue
  public B sweeper(boolean enabled) {
    this.sweeper = enabled;
    return self();
  }

  /** How long the sweeper waits once nothing more is due: 10 ms to 1 day. Default: 1 s. */
  @CanIgnoreReturnValue
  public B sweepInterval(Duration interval) {
    this.sweepInterval =
        Durations.within("sweepInterval", interval, Duration.ofMillis(10), Duration.ofDays(1));
    return self();
  }

  /** The most that one sweep gives back, counted in lines of holds: 1 to 10,000. Default: 500. */
  @CanIgnoreReturnValue
  public B sweepChunk(int lines) {
    this.sweepChunk = within("sweepChunk", lines, 10_000);
    return self();
  }

  /**
   * How long records are kept after their last change: 1 s to 36,500 days. Older ones are deleted
   * in the background. A request that has been deleted can no longer be refunded, and its repeat
   * would be applied again. So keep records for as long as a client may repeat or refund a request.
   * Default: nothing is ever deleted.
   */
  @CanIgnoreReturnValue
  public B retention(Duration retention) {
    this.retention =
        Durations.within("retention", retention, Duration.ofSeconds(1), Duration.ofDays(36_500));
    return self();
  }

  /**
   * Where futures complete, and where limit functions run when they are not run on the calling
   * thread. No commit ever waits for this executor. Default: a pool of Headroom's own, which adds
   * threads while the others are blocked.
   */
  @CanIgnoreReturnValue
  public B executor(Executor executor) {
    this.executor = requireNonNull(executor, "executor");
    return self();
  }

  /**
   * For frameworks: sets how Headroom learns whether the calling thread is in a transaction. In
   * one, a call on its own runs its limit function on another thread, so that the function cannot
   * read data that may yet be rolled back. Default: no thread is taken to be in a transaction.
   */
  @CanIgnoreReturnValue
  public B callersTransaction(BooleanSupplier isOpen) {
    this.callersTransaction = requireNonNull(isOpen, "isOpen");
    return self();
  }

  /** Adds a listener, for metrics or traces. */
  @CanIgnoreReturnValue
  public B listener(HeadroomListener listener) {
    listeners.add(requireNonNull(listener, "listener"));
    return self();
  }

  /** Returns all the listeners as one, which never throws. */
  protected final HeadroomListener listeners() {
    return new GuardedListener(listeners);
  }

  /** Starts Headroom on the store. Closing the result closes the store. */
  protected final StoreHeadroom start(CounterStore store, Supplier<Clock> clockIfNoneIsGiven) {
    return new StoreHeadroom(
        store,
        new Settings(
            clock != null ? clock : clockIfNoneIsGiven.get(),
            timeout,
            queueCapacity,
            maxBatchSize,
            maxTransactions,
            sweeper,
            sweepInterval,
            sweepChunk,
            retention,
            executor,
            callersTransaction,
            listeners()));
  }

  private static int within(String field, int value, int max) {
    if (value < 1 || value > max) {
      throw new IllegalArgumentException(field + " must be 1 to " + max + ", not " + value);
    }
    return value;
  }
}
