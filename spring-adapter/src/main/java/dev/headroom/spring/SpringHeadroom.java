package dev.headroom.spring;

import static java.util.Objects.requireNonNull;

import dev.headroom.AsyncHeadroom;
import dev.headroom.Headroom;
import dev.headroom.TransactionRolledBackException;
import dev.headroom.internal.InWriter;
import dev.headroom.jdbi.BatchWriter;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.spi.ForwardingHeadroom;
import dev.headroom.spring.WatchedTransaction.Phase;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryAware;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.support.SQLExceptionSubclassTranslator;
import org.springframework.jdbc.support.SQLExceptionTranslator;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.ResourceHolderSupport;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * A {@link Headroom} for Spring. If the thread has a transaction on the application's DataSource, a
 * call joins it. Otherwise the call commits on its own.
 *
 * <p>A write throws {@link IllegalStateException} in a transaction that could not commit it: one
 * that is read-only, rollback-only, already committing, or on another resource. If the database
 * aborts the transaction, as after a deadlock, the transaction is marked rollback-only and the call
 * throws a {@link DataAccessException}.
 */
public final class SpringHeadroom extends ForwardingHeadroom
    implements AutoCloseable, BeanFactoryAware, SmartInitializingSingleton {
  private static final SQLExceptionTranslator TRANSLATOR = new SQLExceptionSubclassTranslator();

  private final JdbiHeadroom headroom;
  private final DataSource dataSource;
  private final Resources resources;
  private final SpringWriterScope scope;
  private final boolean isView;

  /**
   * Wraps an instance that you have built. Closing the wrapper closes that instance. Declare the
   * wrapper as a bean. Otherwise {@link #with(Runnable)} cannot find the application's JPA set-up.
   *
   * @param headroom an instance whose connection pool nothing else uses
   * @param dataSource the DataSource that your transaction manager uses for the same database
   */
  public SpringHeadroom(JdbiHeadroom headroom, DataSource dataSource) {
    this.headroom = requireNonNull(headroom, "headroom");
    this.resources = new Resources(requireNonNull(dataSource, "dataSource"));
    this.dataSource = resources.dataSource;
    this.scope = new SpringWriterScope(resources);
    this.isView = false;
    headroom.runWritersIn(scope);
    runFollowersIn(CompletableFuture.completedFuture(List.of()));
  }

  private SpringHeadroom(SpringHeadroom whole, JdbiHeadroom view) {
    this.headroom = view;
    this.dataSource = whole.dataSource;
    this.resources = whole.resources;
    this.scope = whole.scope;
    this.isView = true;
  }

  @Override
  public void setBeanFactory(BeanFactory beans) {
    if (beans instanceof ListableBeanFactory listable) {
      resources.lookIn(listable);
    }
  }

  @Override
  public void afterSingletonsInstantiated() {
    resources.allBeansExist();
  }

  /**
   * Lets Headroom join the transactions of a manager that is not a bean of this application
   * context. Call it before the manager is first used.
   */
  public static void watch(AbstractPlatformTransactionManager manager) {
    WatchedTransaction.watch(requireNonNull(manager, "manager"));
  }

  /**
   * Returns whether this thread may be inside a Spring transaction, on any resource. If you build
   * Headroom yourself, pass this method to {@link dev.headroom.HeadroomBuilder#callersTransaction}.
   */
  public static boolean isInTransaction() {
    return TransactionSynchronizationManager.isActualTransactionActive()
        || isOtherTransactionOpen();
  }

  @Override
  public Headroom onItsOwn() {
    return headroom;
  }

  /** Returns the tenant's view, which joins transactions too. Closing it does nothing. */
  @Override
  public SpringHeadroom tenant(String tenant) {
    return new SpringHeadroom(this, headroom.tenant(tenant));
  }

  /** Returns a view whose writes are stored with this text. Closing it does nothing. */
  @Override
  public SpringHeadroom note(String note) {
    return new SpringHeadroom(this, headroom.note(note));
  }

  /**
   * Returns a view whose writes pass the value to the writer, which adds your own rows to their
   * transaction. The writer runs in a Spring transaction on that connection, as the work of {@link
   * #with(Runnable)} does. Closing the view does nothing.
   */
  public <T> SpringHeadroom with(BatchWriter<T> writer, T value) {
    return new SpringHeadroom(this, headroom.with(writer, value));
  }

  /**
   * Returns the writes as futures.
   *
   * @throws IllegalStateException inside a transaction, which a future cannot join. Each write of
   *     the returned view checks this again. Use {@code onItsOwn().async()} there
   */
  @Override
  public AsyncHeadroom async() {
    requireNoTransaction();
    AsyncHeadroom async = headroom.async();
    // A view that is kept in a field can be called from anywhere.
    return write -> {
      requireNoTransaction();
      return async.submit(write);
    };
  }

  @Override
  protected Headroom delegate() {
    return headroom;
  }

  @Override
  protected <T> T write(Function<Headroom, T> call) {
    Joinable joinable = joinable();
    if (joinable == null) {
      // Inside work or a writer, the engine refuses the write with a better message.
      if (isOtherTransactionOpen() && !WriterTransaction.isCurrent(dataSource)) {
        throw refusal(
            "is not on Headroom's DataSource, or its manager is neither a bean nor passed to"
                + " SpringHeadroom.watch");
      }
      Resources.releaseIdleConnections();
      return call.apply(headroom);
    }
    WatchedTransaction transaction = joinable.transaction();
    if (transaction.phase() == Phase.COMMITTING) {
      throw refusal("is already committing");
    }
    if (transaction.isReadOnly()) {
      throw refusal("is read-only");
    }
    if (transaction.isRollbackOnly()) {
      throw refusal("is marked rollback-only");
    }
    transaction.flushPendingChanges();
    return join(joinable, call);
  }

  @Override
  protected <T> T read(Function<Headroom, T> call) {
    Joinable joinable = joinable();
    return joinable == null ? call.apply(headroom) : join(joinable, call);
  }

  private <T> T join(Joinable joinable, Function<Headroom, T> call) {
    ConnectionHolder holder = joinable.holder();
    if (holder.hasTimeout()) {
      // Past the deadline, this throws Spring's TransactionTimedOutException.
      holder.getTimeToLiveInMillis();
    }
    WatchedTransaction transaction = joinable.transaction();
    int writers = transaction.writersBeyondSql();
    try {
      return call.apply(headroom.in(holder.getConnection(), transaction.pending));
    } catch (TransactionRolledBackException e) {
      transaction.doom();
      throw translate(e);
    } catch (RuntimeException e) {
      // A savepoint has undone the request, but not what its work left in a session or a callback.
      if (transaction.writersBeyondSql() != writers) {
        transaction.doom();
      }
      throw e;
    }
  }

  private @Nullable Joinable joinable() {
    if (TransactionSynchronizationManager.getResource(dataSource)
        instanceof ConnectionHolder holder) {
      WatchedTransaction transaction = WatchedTransaction.owning(holder);
      if (transaction != null && transaction.phase() != Phase.ENDED) {
        return new Joinable(transaction, holder);
      }
    }
    return null;
  }

  private static boolean isOtherTransactionOpen() {
    WatchedTransaction innermost = WatchedTransaction.innermost();
    if (TransactionSynchronizationManager.isActualTransactionActive()) {
      return innermost == null || innermost.phase() != Phase.ENDED;
    }
    // A manager with SYNCHRONIZATION_NEVER, as for JMS or Kafka, does not announce its
    // transactions.
    if (innermost != null) {
      return innermost.isOpenUnannounced();
    }
    return !TransactionSynchronizationManager.isSynchronizationActive()
        && TransactionSynchronizationManager.getResourceMap().values().stream()
            .anyMatch(
                bound ->
                    bound instanceof ResourceHolderSupport holder
                        && holder.isSynchronizedWithTransaction());
  }

  private void requireNoTransaction() {
    InWriter.refuseWrite();
    if (joinable() != null || isOtherTransactionOpen()) {
      throw refusal("cannot be joined by async()");
    }
  }

  private static IllegalStateException refusal(String why) {
    return new IllegalStateException(
        "The current transaction "
            + why
            + ". Nothing was changed. To commit regardless of it, call SpringHeadroom.onItsOwn()");
  }

  /**
   * Returns the exception type that JdbcTemplate would throw, so that one retry policy serves both.
   */
  private static DataAccessException translate(TransactionRolledBackException failure) {
    String message = String.valueOf(failure.getMessage());
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException sql) {
        DataAccessException translated = TRANSLATOR.translate(message, null, sql);
        if (translated != null) {
          return translated;
        }
      }
    }
    return new ConcurrencyFailureException(message, failure);
  }

  /** Lets followers use the first of these managers that serves the DataSource. */
  void runFollowersIn(Future<List<PlatformTransactionManager>> managers) {
    headroom.runFollowersIn(new FollowerTransaction(dataSource, managers));
  }

  void dropCachedLimits() {
    headroom.dropCachedLimits();
  }

  DataSource dataSource() {
    return dataSource;
  }

  void expectTestTransactions() {
    scope.expectTestTransactions();
  }

  /** Refuses new calls, answers those already accepted, and stops all of Headroom's threads. */
  @Override
  public void close() {
    headroom.close();
    if (!isView) {
      scope.awaitCallbacks();
    }
  }

  private record Joinable(WatchedTransaction transaction, ConnectionHolder holder) {}
}
