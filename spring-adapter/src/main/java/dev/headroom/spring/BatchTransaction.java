package dev.headroom.spring;

import dev.headroom.jdbi.WriterScope;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionSynchronizationUtils;

/** Shows Spring a shared transaction as the thread's own, while a writer runs in it. */
record BatchTransaction(DataSource dataSource) implements WriterScope {

  /** A JDBC transaction manager takes part in it. */
  private static final class Holder extends ConnectionHolder {
    Holder(Connection connection) {
      super(connection, true);
    }
  }

  static boolean isCurrent(DataSource dataSource) {
    return TransactionSynchronizationManager.getResource(dataSource) instanceof Holder;
  }

  @Override
  public void run(Connection connection, CompletionStage<Boolean> committed, Callable<?> writer)
      throws Exception {
    Set<Object> boundBefore =
        Set.copyOf(TransactionSynchronizationManager.getResourceMap().keySet());
    Holder holder = new Holder(connection);
    TransactionSynchronizationManager.bindResource(dataSource, holder);
    TransactionSynchronizationManager.initSynchronization();
    TransactionSynchronizationManager.setActualTransactionActive(true);
    WriterGuard guard = new WriterGuard(sessionKey -> false);
    TransactionSynchronizationManager.registerSynchronization(guard);
    try {
      guard.run(
          connection,
          () -> {
            try {
              writer.call();
              TransactionSynchronizationUtils.triggerBeforeCommit(false);
            } finally {
              TransactionSynchronizationUtils.triggerBeforeCompletion();
            }
            return true;
          });
      if (holder.isRollbackOnly()) {
        throw new UnexpectedRollbackException("The writer marked its transaction rollback-only");
      }
    } finally {
      List<TransactionSynchronization> callbacks =
          new ArrayList<>(TransactionSynchronizationManager.getSynchronizations());
      callbacks.remove(guard);
      TransactionSynchronizationManager.clear();
      TransactionSynchronizationManager.unbindResource(dataSource);
      // Left on this thread, the next writer would take them for its own transaction's.
      Map<Object, Object> resources =
          new HashMap<>(TransactionSynchronizationManager.getResourceMap());
      resources.keySet().removeAll(boundBefore);
      resources.keySet().forEach(TransactionSynchronizationManager::unbindResource);
      if (!callbacks.isEmpty()) {
        committed.whenCompleteAsync((known, doubt) -> complete(callbacks, resources, known));
      }
    }
  }

  @Override
  public void runJoined(Callable<?> writer) throws Exception {
    if (TransactionSynchronizationManager.isSynchronizationActive()
        && TransactionSynchronizationManager.getResource(dataSource)
            instanceof ConnectionHolder holder) {
      WatchedTransaction transaction = WatchedTransaction.owning(holder);
      if (transaction != null) {
        transaction.runWriter(holder.getConnection(), writer);
        return;
      }
    }
    writer.call();
  }

  private static void complete(
      List<TransactionSynchronization> callbacks,
      Map<Object, Object> resources,
      @Nullable Boolean committed) {
    int status =
        committed == null
            ? TransactionSynchronization.STATUS_UNKNOWN
            : committed
                ? TransactionSynchronization.STATUS_COMMITTED
                : TransactionSynchronization.STATUS_ROLLED_BACK;
    resources.keySet().removeIf(TransactionSynchronizationManager::hasResource);
    resources.forEach(TransactionSynchronizationManager::bindResource);
    try {
      if (status == TransactionSynchronization.STATUS_COMMITTED) {
        callbacks.forEach(BatchTransaction::afterCommit);
      }
    } finally {
      TransactionSynchronizationUtils.invokeAfterCompletion(callbacks, status);
      resources.keySet().forEach(TransactionSynchronizationManager::unbindResourceIfPossible);
    }
  }

  /** The callbacks are of many calls, so one that throws must not stop the rest. */
  private static void afterCommit(TransactionSynchronization callback) {
    try {
      callback.afterCommit();
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(BatchTransaction.class)
          .error("A writer's afterCommit callback failed", e);
    }
  }
}
