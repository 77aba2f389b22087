package dev.headroom;

import static java.util.Objects.requireNonNull;

import dev.headroom.internal.Settings;
import dev.headroom.internal.engine.Engine;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.FollowerScope;
import dev.headroom.spi.ForwardingHeadroom;
import dev.headroom.spi.TransactionEnd;
import java.time.Clock;
import java.util.function.Supplier;

/**
 * Headroom on any {@link CounterStore}, such as the one of {@link Headroom#inMemory()}. For a SQL
 * database, use {@code dev.headroom.jdbi.JdbiHeadroom}. It owns threads, so close it.
 */
public final class StoreHeadroom extends ForwardingHeadroom implements AutoCloseable {
  private final Engine engine;
  private final Headroom defaultTenant;

  StoreHeadroom(CounterStore store, Settings settings) {
    this.engine = new Engine(store, settings);
    this.defaultTenant = engine.onItsOwn();
  }

  /** Starts from a store of your own. */
  public static Builder builder(CounterStore store) {
    return new Builder(requireNonNull(store, "store"));
  }

  /**
   * For store authors: returns a view that is joined to a transaction of the caller's. Each call
   * runs on the calling thread, without batching and without retries.
   *
   * @param callersTransaction a store over the same data that works inside that transaction. Its
   *     own transactions are savepoints: their {@code commit} keeps the changes, but leaves the
   *     real commit to the caller
   */
  public Headroom joinedTo(CounterStore callersTransaction) {
    return engine.joinedTo(requireNonNull(callersTransaction, "callersTransaction"), null);
  }

  /**
   * As {@link #joinedTo(CounterStore)}. Listeners are notified of an applied call once {@code end}
   * reports how the transaction has ended.
   */
  public Headroom joinedTo(CounterStore callersTransaction, TransactionEnd end) {
    return engine.joinedTo(
        requireNonNull(callersTransaction, "callersTransaction"), requireNonNull(end, "end"));
  }

  /**
   * For frameworks: from now on, this instance's followers run their handlers in transactions of
   * the scope. The scope gives each transaction as a store, like the argument of {@link
   * #joinedTo(CounterStore)}.
   */
  public void runFollowersIn(FollowerScope<CounterStore> scope) {
    engine.runFollowersIn(requireNonNull(scope, "scope"));
  }

  /**
   * For a store that runs writers in a framework's transactions: enables {@link #with(Runnable)}.
   *
   * @param host called on the calling thread, for each call on its own that has a writer or work.
   *     The store gets the result as {@link dev.headroom.spi.StoreWriter.Decided#host()}. That
   *     listener is notified of the call's end after all others
   */
  public void hostWork(Supplier<CallListener> host) {
    engine.hostWork(requireNonNull(host, "host"));
  }

  /**
   * For a test that has emptied the store: drops the {@link Limit}s that this instance remembers,
   * and the cached results of their functions.
   */
  public void dropCachedLimits() {
    engine.dropCachedLimits();
  }

  @Override
  public Headroom tenant(String tenant) {
    return defaultTenant.tenant(tenant);
  }

  @Override
  protected Headroom delegate() {
    return defaultTenant;
  }

  /** Refuses new calls, finishes those already accepted, stops all threads and closes the store. */
  @Override
  public void close() {
    engine.close();
  }

  /** Builds a {@link StoreHeadroom}. */
  public static final class Builder extends HeadroomBuilder<Builder> {
    private final CounterStore store;

    private Builder(CounterStore store) {
      this.store = store;
    }

    @Override
    protected Builder self() {
      return this;
    }

    /** Starts Headroom and its threads. */
    public StoreHeadroom build() {
      return start(store, Clock::systemUTC);
    }
  }
}
