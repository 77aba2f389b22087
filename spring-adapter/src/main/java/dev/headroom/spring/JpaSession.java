package dev.headroom.spring;

import jakarta.persistence.RollbackException;
import jakarta.transaction.Status;
import java.util.regex.Pattern;
import org.hibernate.FlushMode;
import org.hibernate.SessionEventListener;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.resource.transaction.spi.SynchronizationRegistryImplementor;
import org.hibernate.resource.transaction.spi.TransactionObserver;
import org.hibernate.resource.transaction.spi.TransactionStatus;
import org.springframework.dao.support.DataAccessUtils;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.JpaDialect;

/**
 * The Hibernate session of one run, bound to the thread as JpaTransactionManager binds its own.
 *
 * <p>Hibernate's commit has three steps: it flushes, it commits the connection, and then it updates
 * its cache and notifies its listeners. Headroom commits the connection later, on another thread.
 * So {@link #prepare} runs the first step, and {@link #completed} runs the last.
 */
final class JpaSession extends EntityManagerHolder {
  private static final Pattern QUERY = Pattern.compile("(?is)\\s*(?:/\\*.*?\\*/\\s*)?select\\b");

  private final SessionImplementor session;
  private final JpaDialect dialect;
  private final Preparing preparing = new Preparing();
  private boolean isRolledBack;

  /** Takes a session whose transaction has begun. */
  JpaSession(SessionImplementor session, JpaDialect dialect) {
    super(session);
    this.session = session;
    this.dialect = dialect;
    session.addEventListeners(preparing);
    setTransactionActive(true);
    setSynchronizedWithTransaction(true);
  }

  boolean isMarkedForRollback() {
    return session.getTransaction().getStatus() != TransactionStatus.ACTIVE;
  }

  /**
   * Executes Hibernate's pending JDBC batch before a query, or any SQL that is not Hibernate's. An
   * entity's {@code PostPersist} callback runs while its row is only in that batch, which it would
   * not be in a session with default settings.
   */
  void executeBatchBefore(String sql) {
    if (!preparing.isNow || QUERY.matcher(sql).lookingAt()) {
      try {
        session.getJdbcCoordinator().executeBatch();
      } catch (RuntimeException e) {
        session.markForRollbackOnly();
        throw e;
      }
    }
  }

  /**
   * Starts Hibernate's commit, and stops it before it reaches the connection. Only the real commit
   * also flushes the sessions that share this one's transaction.
   */
  void prepare() {
    session.getTransactionCoordinator().addObserver(new StopBeforeCommit());
    try {
      session.getTransaction().commit();
    } catch (Stopped expected) {
      // Everything is flushed.
    } catch (RuntimeException e) {
      throw DataAccessUtils.translateIfNecessary(
          e instanceof RollbackException && e.getCause() instanceof RuntimeException cause
              ? cause
              : e,
          dialect);
    }
  }

  /** Does what Hibernate's JdbcResourceLocalTransactionCoordinatorImpl does after its commit. */
  void completed(boolean committed) {
    // A listener may still load, and must not write.
    session.setHibernateFlushMode(FlushMode.MANUAL);
    if (!isRolledBack) {
      ((SynchronizationRegistryImplementor)
              session.getTransactionCoordinator().getLocalSynchronizations())
          .notifySynchronizationsAfterTransactionCompletion(
              committed ? Status.STATUS_COMMITTED : Status.STATUS_UNKNOWN);
      session.afterTransactionCompletion(committed, false);
    }
  }

  void close() {
    // A session whose transaction could still commit would stay open until it does.
    if (!isRolledBack) {
      session.markForRollbackOnly();
    }
    session.close();
  }

  /** Tells whether Hibernate itself is preparing a statement. */
  @SuppressWarnings("serial")
  private static final class Preparing implements SessionEventListener {
    boolean isNow;

    @Override
    public void jdbcPrepareStatementStart() {
      isNow = true;
    }

    @Override
    public void jdbcPrepareStatementEnd() {
      isNow = false;
    }
  }

  /** An Error, because Hibernate rolls back after any RuntimeException. */
  @SuppressWarnings("serial")
  private static final class Stopped extends Error {
    Stopped() {
      super(null, null, false, false);
    }
  }

  /** It is added last, so Hibernate calls it after every other observer. */
  private final class StopBeforeCommit implements TransactionObserver {
    @Override
    public void afterBegin() {}

    @Override
    public void beforeCompletion() {
      throw new Stopped();
    }

    /** Called only if the flush has failed, and Hibernate has notified its listeners itself. */
    @Override
    public void afterCompletion(boolean successful, boolean delayed) {
      isRolledBack = true;
    }
  }
}
