package dev.headroom.spring;

import static org.springframework.transaction.support.TransactionSynchronization.STATUS_COMMITTED;
import static org.springframework.transaction.support.TransactionSynchronization.STATUS_ROLLED_BACK;
import static org.springframework.transaction.support.TransactionSynchronization.STATUS_UNKNOWN;
import static org.springframework.transaction.support.TransactionSynchronizationManager.getResourceMap;

import dev.headroom.spring.Ending.Fate;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.ResourceHolderSynchronization;
import org.springframework.transaction.support.SmartTransactionObject;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The Spring transaction of one run, and also its manager. It binds the resources that Spring's
 * JDBC and JPA managers look for, so that their transactions join this one.
 *
 * <p>Its commit only flushes, because the batch commits later and may fail. It then removes the
 * callbacks and their resources from the thread, and keeps them for {@link #complete}.
 */
@SuppressWarnings("serial")
final class WriterTransaction extends AbstractPlatformTransactionManager
    implements SmartTransactionObject {

  /** The callbacks by which these libraries close their sessions, connections and scopes. */
  private static final Pattern CLEANS_UP =
      Pattern.compile("org\\.(mybatis|springframework\\.(jdbc|orm|transaction\\.support))\\..*");

  private static final class Holder extends ConnectionHolder {
    Holder(Connection connection) {
      super(connection, true);
      setSynchronizedWithTransaction(true);
    }
  }

  private final WriterGuard guard;
  private final Map<Object, Object> own = new HashMap<>();
  private final List<JpaSession> sessions = new ArrayList<>(1);
  private final List<TransactionSynchronization> callbacks = new ArrayList<>(0);
  private Map<Object, Object> theirResources = Map.of();
  private Set<Object> boundBefore = Set.of();
  private @Nullable RunConnection connection;
  private @Nullable Holder holder;

  /** For a run that joins a transaction whose manager supports no callbacks. Binds nothing. */
  WriterTransaction(WriterGuard guard) {
    this.guard = guard;
    setRollbackOnCommitFailure(true);
  }

  static WriterTransaction inBatch(WriterCall call, boolean isWork, HeldInserts inserts)
      throws SQLException {
    Resources.Found resources = call.resources;
    RunConnection connection = new RunConnection(inserts, resources.dataSource());
    WriterTransaction transaction =
        new WriterTransaction(new WriterGuard(connection.proxy, resources.others(), key -> false));
    transaction.connection = connection;
    if (isWork) {
      connection.beforeSql(transaction.guard::refuseSettings);
    }
    transaction.holder = new Holder(connection.proxy);
    transaction.own.put(resources.dataSource(), transaction.holder);
    for (JpaUnit unit : resources.units()) {
      JpaSession session = unit.open(connection.proxy, isWork ? call.scopes.get(unit) : null);
      connection.beforeSql(session::executeBatchBefore);
      transaction.sessions.add(session);
      transaction.own.put(unit.key(), session);
    }
    return transaction;
  }

  static boolean isCurrent(DataSource dataSource) {
    return TransactionSynchronizationManager.getResource(dataSource) instanceof Holder;
  }

  void run(Callable<?> code) throws Exception {
    guard.run(
        () -> {
          TransactionStatus status = getTransaction(null);
          TransactionSynchronizationManager.registerSynchronization(guard);
          try {
            code.call();
          } catch (Throwable e) {
            rollback(status);
            throw e;
          }
          commit(status);
          return true;
        });
  }

  boolean hasCallbacks() {
    return !callbacks.isEmpty();
  }

  @Override
  protected Object doGetTransaction() {
    return this;
  }

  @Override
  protected void doBegin(Object transaction, TransactionDefinition definition) {
    boundBefore = Set.copyOf(getResourceMap().keySet());
    own.forEach(TransactionSynchronizationManager::bindResource);
  }

  @Override
  public boolean isRollbackOnly() {
    boolean marked = holder != null && holder.isRollbackOnly();
    for (JpaSession session : sessions) {
      marked |= session.isMarkedForRollback();
    }
    return marked;
  }

  @Override
  protected void doCommit(DefaultTransactionStatus status) {
    try {
      if (connection != null && !isRollbackOnly()) {
        connection.beginLastFlush();
        for (JpaSession session : sessions) {
          session.prepare();
        }
        // An entity's callback may have swallowed a failure.
        if (isRollbackOnly()) {
          throw new IllegalStateException("The transaction became rollback-only during its flush");
        }
      }
    } finally {
      doRollback(status);
    }
  }

  /** Only collects the callbacks. Headroom undoes the rows, if they must be undone. */
  @Override
  protected void doRollback(DefaultTransactionStatus status) {
    guard.inspectResources();
    callbacks.addAll(TransactionSynchronizationManager.getSynchronizations());
    callbacks.remove(guard);
    TransactionSynchronizationManager.clearSynchronization();
    TransactionSynchronizationManager.initSynchronization();
  }

  @Override
  protected void doCleanupAfterCompletion(Object transaction) {
    own.keySet().forEach(TransactionSynchronizationManager::unbindResourceIfPossible);
    theirResources = unbindAllBut(boundBefore);
    if (connection != null) {
      connection.leaveBatch();
    }
  }

  private static Map<Object, Object> unbindAllBut(Set<Object> kept) {
    Map<Object, Object> unbound = new HashMap<>(getResourceMap());
    unbound.keySet().removeAll(kept);
    unbound.keySet().forEach(TransactionSynchronizationManager::unbindResourceIfPossible);
    return unbound;
  }

  /** Notifies the sessions and the callbacks, on any thread. What they throw is logged. */
  void complete(Fate fate) {
    // The thread may be in the caller's transaction, which the callbacks must not join.
    SuspendedResourcesHolder callers = hasCallbacks() ? suspend(this) : null;
    try {
      for (JpaSession session : sessions) {
        logFailure(() -> session.completed(fate == Fate.COMMITTED));
      }
      if (hasCallbacks()) {
        notifyCallbacks(fate);
      }
    } finally {
      for (JpaSession session : sessions) {
        logFailure(session::close);
      }
      if (connection != null) {
        logFailure(connection::close);
      }
      resume(this, callers);
    }
  }

  private void notifyCallbacks(Fate fate) {
    theirResources.forEach(TransactionSynchronizationManager::bindResource);
    if (fate == Fate.COMMITTED) {
      callbacks.forEach(callback -> logFailure(callback::afterCommit));
    } else if (fate == Fate.DISCARDED) {
      callbacks.removeIf(callback -> !cleansUp(callback));
    }
    invokeAfterCompletion(
        callbacks,
        switch (fate) {
          case COMMITTED -> STATUS_COMMITTED;
          case UNKNOWN -> STATUS_UNKNOWN;
          case ROLLED_BACK, DISCARDED -> STATUS_ROLLED_BACK;
        });
    theirResources = unbindAllBut(Set.of());
  }

  private static boolean cleansUp(TransactionSynchronization callback) {
    return callback instanceof ResourceHolderSynchronization
        || CLEANS_UP.matcher(callback.getClass().getName()).matches();
  }

  /** A failure cannot change the call's verdict, and must not stop the other callbacks. */
  private void logFailure(Runnable callback) {
    try {
      callback.run();
    } catch (Throwable e) {
      logger.error("A callback failed after its transaction had ended", e);
    }
  }

  @Override
  protected Object doSuspend(Object transaction) {
    Map<Object, Object> resources = unbindAllBut(Set.of());
    return (Runnable) () -> resources.forEach(TransactionSynchronizationManager::bindResource);
  }

  @Override
  protected void doResume(@Nullable Object transaction, Object bindAgain) {
    ((Runnable) bindAgain).run();
  }
}
