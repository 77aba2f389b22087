package dev.headroom.spring;

import dev.headroom.jdbi.WriterScope;
import java.sql.Connection;
import java.util.List;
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

  /**
   * A JDBC transaction manager takes part in it. JPA's refuses to begin, instead of committing
   * apart.
   */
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
    Holder holder = new Holder(connection);
    TransactionSynchronizationManager.bindResource(dataSource, holder);
    TransactionSynchronizationManager.initSynchronization();
    TransactionSynchronizationManager.setActualTransactionActive(true);
    try {
      writer.call();
      TransactionSynchronizationUtils.triggerBeforeCommit(false);
      if (holder.isRollbackOnly()) {
        throw new UnexpectedRollbackException("The writer marked its transaction rollback-only");
      }
    } finally {
      TransactionSynchronizationUtils.triggerBeforeCompletion();
      List<TransactionSynchronization> callbacks =
          TransactionSynchronizationManager.getSynchronizations();
      TransactionSynchronizationManager.clear();
      TransactionSynchronizationManager.unbindResource(dataSource);
      if (!callbacks.isEmpty()) {
        committed.whenCompleteAsync((known, doubt) -> complete(callbacks, known));
      }
    }
  }

  private static void complete(
      List<TransactionSynchronization> callbacks, @Nullable Boolean committed) {
    int status =
        committed == null
            ? TransactionSynchronization.STATUS_UNKNOWN
            : committed
                ? TransactionSynchronization.STATUS_COMMITTED
                : TransactionSynchronization.STATUS_ROLLED_BACK;
    try {
      if (status == TransactionSynchronization.STATUS_COMMITTED) {
        TransactionSynchronizationUtils.invokeAfterCommit(callbacks);
      }
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(BatchTransaction.class)
          .error("A writer's afterCommit callback failed", e);
    } finally {
      TransactionSynchronizationUtils.invokeAfterCompletion(callbacks, status);
    }
  }
}
