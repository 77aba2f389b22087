package dev.headroom.spring;

import dev.headroom.spi.PendingEnd;
import dev.headroom.spring.Ending.Fate;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.core.PriorityOrdered;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.ResourceTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionSynchronizationUtils;

/**
 * A physical transaction of this thread, watched from its begin to its end.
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
  private final List<Object> boundBefore = bound();
  final PendingEnd pending = new PendingEnd();
  private int writersBeyondSql;
  private List<Object> resources = List.of();
  private boolean announced = true;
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
    // If another listener throws, ours may not be notified that a transaction has ended.
    while (transaction != null && transaction.status.isCompleted()) {
      transaction = transaction.outer;
    }
    return transaction;
  }

  /** Returns the transaction whose begin bound this connection. */
  static @Nullable WatchedTransaction owning(ConnectionHolder connection) {
    WatchedTransaction transaction = innermost();
    while (transaction != null && !transaction.resources.contains(connection)) {
      transaction = transaction.outer;
    }
    return transaction;
  }

  private static List<Object> bound() {
    return new ArrayList<>(TransactionSynchronizationManager.getResourceMap().values());
  }

  /** A manager suspends a transaction by unbinding its resources. */
  boolean isOpenUnannounced() {
    return !announced
        && phase != Phase.ENDED
        && (resources.isEmpty() || !Collections.disjoint(resources, bound()));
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

  /** Flushes the ORM's pending changes. An entity callback in that flush may call this again. */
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

  /** Runs joined work or a writer, and flushes, so that a refused row fails its own call. */
  void runWriter(Connection connection, List<DataSource> others, Callable<?> writer)
      throws Exception {
    WriterGuard guard = new WriterGuard(connection, others, this::isManaged);
    Callable<?> flushed =
        () -> {
          writer.call();
          if (isRollbackOnly()) {
            throw new UnexpectedRollbackException(
                "The writer marked its transaction rollback-only");
          }
          flushPendingChanges();
          return true;
        };
    boolean leftCallbacks = false;
    try {
      if (TransactionSynchronizationManager.isSynchronizationActive()) {
        TransactionSynchronizationManager.registerSynchronization(guard);
        int callbacks = TransactionSynchronizationManager.getSynchronizations().size();
        try {
          guard.run(flushed);
        } finally {
          leftCallbacks =
              TransactionSynchronizationManager.getSynchronizations().size() > callbacks;
        }
      } else {
        // Under SYNCHRONIZATION_NEVER the guard could not be registered as a callback.
        WriterTransaction inner = new WriterTransaction(guard);
        try {
          inner.run(flushed);
        } finally {
          leftCallbacks = inner.hasCallbacks();
          pending.tell(committed -> inner.complete(committed ? Fate.COMMITTED : Fate.ROLLED_BACK));
        }
      }
    } finally {
      if (leftCallbacks || !bound().stream().allMatch(ConnectionHolder.class::isInstance)) {
        writersBeyondSql++;
      }
    }
  }

  private boolean isManaged(Object key) {
    return manager instanceof ResourceTransactionManager managing
        && TransactionSynchronizationUtils.sameResourceFactory(managing, key);
  }

  /**
   * Returns how many runs may have left something that a savepoint cannot undo: a callback, or
   * changes in a session such as JPA's.
   */
  int writersBeyondSql() {
    return writersBeyondSql;
  }

  /**
   * Marks the transaction rollback-only as an inner {@code @Transactional} method would, so that
   * its commit throws. Marking the outermost status would make the commit roll back silently.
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
  public void savepoint(Object savepoint) {
    pending.savepointSet(savepoint);
  }

  @Override
  public void savepointRollback(Object savepoint) {
    pending.rolledBackTo(savepoint);
  }

  @Override
  public void afterCommit() {
    end(true);
  }

  @Override
  public void afterCompletion(int completion) {
    end(completion == STATUS_COMMITTED);
  }

  private void end(boolean committed) {
    phase = Phase.ENDED;
    pending.ended(committed);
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
        forget(execution, false);
      } else if (transaction == null) {
        // Without synchronization, this is the only notice of a NESTED transaction.
        around(execution).ifPresent(around -> around.savepoint(execution));
      } else {
        transaction.resources = bound();
        transaction.resources.removeAll(transaction.boundBefore);
        transaction.announced =
            transaction.status instanceof DefaultTransactionStatus status
                && status.isNewSynchronization();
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
      forget(execution, failure == null);
    }

    @Override
    public void afterRollback(TransactionExecution execution, @Nullable Throwable failure) {
      around(execution).ifPresent(around -> around.savepointRollback(execution));
      forget(execution, false);
    }

    /** Returns the transaction in which this one is only a savepoint. */
    private Optional<WatchedTransaction> around(TransactionExecution execution) {
      WatchedTransaction transaction = execution.isNested() ? innermost() : null;
      while (transaction != null && !transaction.manager.equals(manager)) {
        transaction = transaction.outer;
      }
      return Optional.ofNullable(transaction);
    }

    private static void forget(TransactionExecution execution, boolean committed) {
      WatchedTransaction transaction = of(execution);
      if (transaction == null) {
        return;
      }
      transaction.end(committed);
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
