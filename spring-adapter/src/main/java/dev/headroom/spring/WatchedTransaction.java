package dev.headroom.spring;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.PriorityOrdered;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * A physical transaction of this thread, followed from its begin to its end.
 *
 * <p>Spring's own thread state cannot say whether a write would commit. It still shows an active
 * transaction and a bound connection to after-commit callbacks, and it also binds connections that
 * JdbcTemplate merely used during some other resource's transaction.
 */
final class WatchedTransaction implements TransactionSynchronization, PriorityOrdered {
  enum Phase {
    OPEN,
    COMMITTING,
    ENDED
  }

  private static final ThreadLocal<@Nullable WatchedTransaction> INNERMOST = new ThreadLocal<>();
  private static final TransactionDefinition PARTICIPATE =
      new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_MANDATORY);

  private final PlatformTransactionManager manager;
  private final TransactionStatus status;
  private final @Nullable WatchedTransaction outer = innermost();
  private final List<Object> boundBefore = boundConnections();
  private List<Object> connections = List.of();
  private Phase phase = Phase.OPEN;
  private boolean flushing;

  private WatchedTransaction(PlatformTransactionManager manager, TransactionStatus status) {
    this.manager = manager;
    this.status = status;
  }

  static void watch(AbstractPlatformTransactionManager manager) {
    List<TransactionExecutionListener> listeners =
        new ArrayList<>(manager.getTransactionExecutionListeners());
    if (listeners.stream().noneMatch(Watcher.class::isInstance)) {
      listeners.add(0, new Watcher(manager));
      manager.setTransactionExecutionListeners(listeners);
    }
  }

  static @Nullable WatchedTransaction innermost() {
    WatchedTransaction transaction = INNERMOST.get();
    // Another listener that throws can keep ours from hearing of an end.
    while (transaction != null && transaction.status.isCompleted()) {
      transaction = transaction.outer;
    }
    return transaction;
  }

  /** Returns the transaction whose begin bound this connection. */
  static @Nullable WatchedTransaction owning(ConnectionHolder connection) {
    WatchedTransaction transaction = innermost();
    while (transaction != null && !transaction.connections.contains(connection)) {
      transaction = transaction.outer;
    }
    return transaction;
  }

  private static List<Object> boundConnections() {
    List<Object> bound = new ArrayList<>(2);
    for (Object resource : TransactionSynchronizationManager.getResourceMap().values()) {
      if (resource instanceof ConnectionHolder) {
        bound.add(resource);
      }
    }
    return bound;
  }

  Phase phase() {
    return phase;
  }

  boolean isReadOnly() {
    return status.isReadOnly();
  }

  boolean isRollbackOnly() {
    return status.isRollbackOnly();
  }

  /** Writes out what an ORM holds back. An entity callback that it sets off may call again. */
  void flushPendingChanges() {
    if (!flushing) {
      flushing = true;
      try {
        status.flush();
      } finally {
        flushing = false;
      }
    }
  }

  /**
   * Fails as a participant would, so that an attempt to commit throws. Marking the outermost status
   * would make that attempt roll back in silence.
   */
  void doom() {
    TransactionStatus participant = manager.getTransaction(PARTICIPATE);
    participant.setRollbackOnly();
    manager.rollback(participant);
  }

  /** Ahead of the application's callbacks, so that they find the transaction ended. */
  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  @Override
  public void afterCommit() {
    phase = Phase.ENDED;
  }

  @Override
  public void afterCompletion(int completion) {
    phase = Phase.ENDED;
  }

  private record Watcher(PlatformTransactionManager manager)
      implements TransactionExecutionListener {
    @Override
    public void beforeBegin(TransactionExecution execution) {
      if (execution.isNewTransaction() && execution instanceof TransactionStatus status) {
        INNERMOST.set(new WatchedTransaction(manager, status));
      }
    }

    @Override
    public void afterBegin(TransactionExecution execution, @Nullable Throwable failure) {
      WatchedTransaction transaction = of(execution);
      if (failure != null) {
        forget(execution);
      } else if (transaction != null) {
        transaction.connections = boundConnections();
        transaction.connections.removeAll(transaction.boundBefore);
        if (TransactionSynchronizationManager.isSynchronizationActive()) {
          TransactionSynchronizationManager.registerSynchronization(transaction);
        }
      }
    }

    @Override
    public void beforeCommit(TransactionExecution execution) {
      WatchedTransaction transaction = of(execution);
      if (transaction != null) {
        transaction.phase = Phase.COMMITTING;
      }
    }

    @Override
    public void afterCommit(TransactionExecution execution, @Nullable Throwable failure) {
      forget(execution);
    }

    @Override
    public void afterRollback(TransactionExecution execution, @Nullable Throwable failure) {
      forget(execution);
    }

    private static void forget(TransactionExecution execution) {
      WatchedTransaction transaction = of(execution);
      if (transaction == null) {
        return;
      }
      transaction.phase = Phase.ENDED;
      if (transaction.outer == null) {
        INNERMOST.remove();
      } else {
        INNERMOST.set(transaction.outer);
      }
    }

    /** Returns null for a savepoint or a participant, which are no transactions of their own. */
    private static @Nullable WatchedTransaction of(TransactionExecution execution) {
      WatchedTransaction transaction = innermost();
      return transaction != null && transaction.status.equals(execution) ? transaction : null;
    }
  }
}
