package dev.headroom.jdbi;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.Headroom;
import dev.headroom.HeadroomBuilder;
import dev.headroom.StoreHeadroom;
import dev.headroom.internal.Threads;
import dev.headroom.jdbi.internal.connection.Connections;
import dev.headroom.jdbi.internal.connection.Database;
import dev.headroom.jdbi.internal.connection.DatabaseClock;
import dev.headroom.jdbi.internal.connection.JoinedStore;
import dev.headroom.jdbi.internal.connection.OwnPool;
import dev.headroom.jdbi.internal.connection.OwnStore;
import dev.headroom.jdbi.internal.connection.Pipelines;
import dev.headroom.jdbi.internal.connection.TransactionRetry;
import dev.headroom.jdbi.internal.connection.WatchedConnection;
import dev.headroom.spi.FollowerScope;
import dev.headroom.spi.ForwardingHeadroom;
import dev.headroom.spi.TransactionEnd;
import java.sql.Connection;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Headroom on MySQL, MariaDB, PostgreSQL or H2. Build one for the application, and close it at
 * shutdown.
 *
 * <p>Headroom commits each call itself, and lets concurrent calls share a transaction. To run a
 * call in your own transaction instead, use {@link #in(Connection)}.
 */
public final class JdbiHeadroom extends ForwardingHeadroom implements AutoCloseable {
  private static final int DEFAULT_ATTEMPTS = 5;
  private static final int MAX_ATTEMPTS = 100;
  private static final int POOL_SIZE = 10;

  /** How long after the last call's deadline {@link #close} still waits. */
  private static final Duration LAST_ANSWERS = Duration.ofMillis(500);

  /** What all views of one instance share. */
  private record Parts(
      StoreHeadroom engine, OwnStore store, JoinedStore.Shared joins, TransactionRetry retry) {}

  private final Parts parts;

  /** Gives a view of the engine this one's tenant and writers. */
  private final Function<Headroom, Headroom> narrow;

  private final Headroom view;
  private final Runnable onClose;

  private JdbiHeadroom(Parts parts, Function<Headroom, Headroom> narrow, Runnable onClose) {
    this.parts = parts;
    this.narrow = narrow;
    this.view = narrow.apply(parts.engine);
    this.onClose = onClose;
  }

  /**
   * Starts from your pool. Headroom borrows connections from it, and never closes it. A call on its
   * own needs a connection besides any that its caller holds. So if callers can hold all of the
   * pool's connections while they call Headroom, use {@link #builder(String)}.
   */
  public static Builder builder(DataSource dataSource) {
    requireNonNull(dataSource, "dataSource");
    return new Builder(() -> dataSource, false);
  }

  /** Starts from a JDBC URL with its credentials. Headroom keeps a small pool of its own. */
  public static Builder builder(String jdbcUrl) {
    return builder(jdbcUrl, null, null);
  }

  /** Starts from a JDBC URL. Headroom keeps a pool of its own, of up to 10 connections. */
  public static Builder builder(String jdbcUrl, @Nullable String user, @Nullable String password) {
    requireNonNull(jdbcUrl, "jdbcUrl");
    return builderOnOwnPool(
        () -> {
          HikariDataSource pool = new HikariDataSource();
          pool.setJdbcUrl(jdbcUrl);
          pool.setUsername(user);
          pool.setPassword(password);
          pool.setPoolName("headroom-pool");
          pool.setMaximumPoolSize(POOL_SIZE);
          return pool;
        });
  }

  /**
   * Starts from a pool that you configure for Headroom alone. Headroom sets the pool's timeouts,
   * and closes it.
   *
   * @param newPool creates a pool that has its address and its maximum size, and has not been
   *     started. Headroom may call it a second time, for two connections that send a batch's
   *     statements in one round trip. It then makes the first pool smaller by two
   */
  public static Builder builderOnOwnPool(Supplier<HikariDataSource> newPool) {
    return new Builder(requireNonNull(newPool, "newPool"), true);
  }

  /**
   * Returns a joined view: its calls run in the connection's open transaction, and take effect if
   * you commit. The view never commits or closes the connection, and never retries. It waits for a
   * lock for as long as the connection's own lock timeout allows. A rejection leaves the
   * transaction usable.
   *
   * @throws IllegalStateException if the connection is in autocommit
   */
  public Headroom in(Connection connection) {
    return in(connection, WatchedConnection.endOf(requireNonNull(connection, "connection")));
  }

  /**
   * As {@link #in(Connection)}, for a framework that knows how the transaction ends. Listeners are
   * then notified of an applied call once it is committed.
   */
  public Headroom in(Connection connection, TransactionEnd end) {
    JoinedStore store = new JoinedStore(parts.joins, requireNonNull(connection, "connection"));
    store.requireTransaction();
    return narrow.apply(parts.engine.joinedTo(store, end));
  }

  /** As {@link #in(Connection)}, for the open transaction of a Jdbi handle. */
  public Headroom in(Handle handle) {
    return in(requireNonNull(handle, "handle").getConnection());
  }

  /** As {@link #inTransaction(int, TransactionWork)}, with at most 5 attempts. */
  @CanIgnoreReturnValue
  public <T extends @Nullable Object, X extends Exception> T inTransaction(
      TransactionWork<T, X> work) throws X {
    return inTransaction(DEFAULT_ATTEMPTS, work);
  }

  /**
   * Runs the body in a new transaction, and commits it. After a deadlock, it waits for a random
   * time and runs the whole body again. It never retries a commit whose result is unknown. Any
   * other exception rolls the transaction back, and is rethrown. If the body catches an error that
   * has ended the transaction, nothing is committed either.
   *
   * <p>A rollback does not undo calls to other systems, so each such call in the body needs an
   * idempotency key of its own.
   *
   * @param maxAttempts 1 to 100
   * @throws dev.headroom.TransactionRolledBackException if the database refused the commit, or
   *     every attempt ended in a deadlock
   * @throws dev.headroom.OutcomeUnknownException if the commit may have happened
   */
  @CanIgnoreReturnValue
  public <T extends @Nullable Object, X extends Exception> T inTransaction(
      int maxAttempts, TransactionWork<T, X> work) throws X {
    if (maxAttempts < 1 || maxAttempts > MAX_ATTEMPTS) {
      throw new IllegalArgumentException("maxAttempts must be 1 to 100, not " + maxAttempts);
    }
    return parts.retry.run(maxAttempts, this::in, requireNonNull(work, "work"));
  }

  /** Returns the tenant's view. It shares this instance's threads; closing it does nothing. */
  @Override
  public JdbiHeadroom tenant(String tenant) {
    requireNonNull(tenant, "tenant");
    return new JdbiHeadroom(parts, narrow.andThen(all -> all.tenant(tenant)), () -> {});
  }

  /**
   * Returns a view whose writes are stored with this text, joined or not. Closing it does nothing.
   */
  @Override
  public JdbiHeadroom note(String note) {
    return new JdbiHeadroom(parts, narrow.andThen(plain -> plain.note(note)), () -> {});
  }

  /**
   * Returns a view whose writes pass the value to the writer, which adds your own rows to their
   * transaction. For a joined call, the writer runs once, on your connection, after the verdict.
   * Closing the view does nothing.
   */
  public <T> JdbiHeadroom with(BatchWriter<T> writer, T value) {
    return new JdbiHeadroom(parts, narrow.andThen(plain -> plain.with(writer, value)), () -> {});
  }

  /** Returns this object, whose calls already run on their own. */
  @Override
  public JdbiHeadroom onItsOwn() {
    return this;
  }

  /** As {@link StoreHeadroom#dropCachedLimits}. */
  public void dropCachedLimits() {
    parts.engine.dropCachedLimits();
  }

  /** For frameworks: from now on, this instance runs all writers and work through the scope. */
  public void runWritersIn(WriterScope scope) {
    parts.store.runWritersIn(requireNonNull(scope, "scope"));
    parts.engine.hostWork(scope::onCall);
  }

  /**
   * From now on, this instance's followers run their handlers in transactions of the scope, and
   * store their cursors on the same connection.
   */
  public void runFollowersIn(FollowerScope<Connection> scope) {
    requireNonNull(scope, "scope");
    parts.engine.runFollowersIn(
        work -> scope.run(connection -> work.accept(new JoinedStore(parts.joins, connection))));
  }

  @Override
  protected Headroom delegate() {
    return view;
  }

  /**
   * Refuses new calls on their own, finishes those already accepted, and stops all of Headroom's
   * threads. It takes at most the builder's {@code timeout} plus half a second, even if the
   * database is down. Connections that have not closed by then do so in the background.
   */
  @Override
  public void close() {
    onClose.run();
  }

  /** Builds a {@link JdbiHeadroom}. */
  public static final class Builder extends HeadroomBuilder<Builder> {
    private final Supplier<? extends DataSource> dataSource;
    private final boolean ownsPool;
    private boolean installSchema;

    private Builder(Supplier<? extends DataSource> dataSource, boolean ownsPool) {
      this.dataSource = dataSource;
      this.ownsPool = ownsPool;
    }

    @Override
    protected Builder self() {
      return this;
    }

    /**
     * Creates Headroom's tables if they are missing, or upgrades those of an older version. Several
     * instances may do so at once.
     */
    @CanIgnoreReturnValue
    public Builder installSchema() {
      installSchema = true;
      return this;
    }

    /**
     * Connects, checks the schema and starts.
     *
     * @throws dev.headroom.SchemaException if the database is unsupported, or if Headroom's schema
     *     is missing, needs an upgrade or is newer than this library
     */
    public JdbiHeadroom build() {
      DataSource source = dataSource.get();
      HikariDataSource own = ownsPool ? (HikariDataSource) source : null;
      Connections connections =
          own == null ? new Connections(source, timeout()) : OwnPool.of(own, timeout());
      Pipelines pipelines = null;
      try {
        Database database = Database.open(connections, installSchema);
        DatabaseClock clock = new DatabaseClock(database);
        pipelines = Pipelines.splitFrom(own, dataSource, database, timeout());
        OwnStore store = new OwnStore(database, pipelines, timeout());
        JoinedStore.Shared joins = new JoinedStore.Shared(database, store);
        StoreHeadroom engine = start(store, clock::start);
        store.alsoClose(
            () -> {
              clock.close();
              joins.side().close();
            });
        // A pool or a driver may wait far longer for a server that is down.
        Duration closeWait = timeout().plus(LAST_ANSWERS);
        Runnable close = () -> Threads.runAndWait("close", engine::close, closeWait);
        int atOnce = own == null ? Integer.MAX_VALUE : OwnPool.shareOfTransactions(own);
        TransactionRetry retry = new TransactionRetry(database, listeners(), atOnce, timeout());
        return new JdbiHeadroom(new Parts(engine, store, joins, retry), Function.identity(), close);
      } catch (RuntimeException e) {
        if (pipelines != null) {
          pipelines.close();
        }
        connections.close();
        throw e;
      }
    }
  }
}
