package dev.headroom.spring;

import static org.springframework.jdbc.datasource.DataSourceUtils.getTargetConnection;
import static org.springframework.transaction.support.TransactionSynchronizationManager.bindResource;
import static org.springframework.transaction.support.TransactionSynchronizationManager.getResourceMap;
import static org.springframework.transaction.support.TransactionSynchronizationManager.unbindResourceIfPossible;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.sql.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.core.PriorityOrdered;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.support.ResourceHolderSupport;
import org.springframework.transaction.support.TransactionSynchronization;

/**
 * Fails a run whose writes would be lost, or would commit separately from its request.
 *
 * <p>It detects them in two ways. It is registered as a callback, and every transaction manager
 * suspends the thread's callbacks before it begins or leaves a transaction. It also inspects the
 * thread's resources, where Spring binds each session or connection that it opens.
 */
final class WriterGuard implements TransactionSynchronization, PriorityOrdered {

  /** By name, since JPA is optional. Spring's holders for JPA and Hibernate are all in here. */
  private static final String ORM_PACKAGE = "org.springframework.orm.";

  private static final String OTHER_DATA_SOURCE =
      "use another DataSource, since its work would commit apart";

  /** Hibernate sets PostgreSQL's lock timeout for a single query, and restores it. */
  private static final Pattern SETS_FOR_THE_TRANSACTION =
      Pattern.compile(
          "(?is)\\s*+(?:/\\*.*?\\*/\\s*+)?"
              + "(?:set\\s++local\\s++(?!lock_timeout\\b)|(?:select|with|do)\\b.*?\\bset_config\\s*\\()");

  private final Connection connection;
  private final List<DataSource> others;
  private final Predicate<Object> isCommitted;

  /** Null unless the writer is running. */
  private @Nullable Set<Object> boundBefore;

  /** Kept so that the run fails even if its code catches the exception: rows are then missing. */
  private @Nullable IllegalTransactionStateException refusal;

  /**
   * Creates a guard.
   *
   * @param isCommitted whether the caller's transaction will commit the session bound to a key
   */
  WriterGuard(Connection connection, List<DataSource> others, Predicate<Object> isCommitted) {
    this.connection = connection;
    this.others = others;
    this.isCommitted = isCommitted;
  }

  static boolean isSame(ConnectionHolder holder, Connection connection) {
    return holder.getConnectionHandle() != null
        && getTargetConnection(holder.getConnection()).equals(getTargetConnection(connection));
  }

  void run(Callable<?> writer) throws Exception {
    getResourceMap().forEach(this::forgetEarlierUses);
    Map<DataSource, Object> displaced = blockOthers();
    boundBefore = Set.copyOf(getResourceMap().keySet());
    Exception failure = null;
    try {
      writer.call();
    } catch (Exception e) {
      failure = e;
    } finally {
      inspectResources();
      boundBefore = null;
      others.forEach(other -> unbindResourceIfPossible(other));
      displaced.forEach((other, holder) -> bindResource(other, holder));
    }
    if (refusal != null) {
      if (failure != null && !failure.equals(refusal)) {
        refusal.addSuppressed(failure);
      }
      throw refusal;
    }
    if (failure != null) {
      throw failure;
    }
  }

  /** For work that shares its transaction with other callers' work. */
  void refuseSettings(String sql) {
    if (SETS_FOR_THE_TRANSACTION.matcher(sql).lookingAt()) {
      throw refuse(
          "use SET LOCAL or set_config in with(Runnable), since the other calls of its batch would"
              + " get the setting. Make the call inside a transaction, or use a BatchWriter");
    }
  }

  /** Binds a holder that throws to each other DataSource, since Spring uses a bound one first. */
  private Map<DataSource, Object> blockOthers() {
    Map<DataSource, Object> displaced = new HashMap<>();
    for (DataSource other : others) {
      Object callers = unbindResourceIfPossible(other);
      if (callers != null) {
        displaced.put(other, callers);
      }
      bindResource(
          other,
          new ConnectionHolder(
              () -> {
                throw refuse(OTHER_DATA_SOURCE);
              }));
    }
    return displaced;
  }

  /** First, because Spring does not resume callbacks that it suspended before one that throws. */
  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  @Override
  public void suspend() {
    if (boundBefore != null) {
      throw refuse(
          "begin or leave a transaction, since its work would commit apart. REQUIRES_NEW,"
              + " NOT_SUPPORTED and the manager of another resource do so");
    }
  }

  /** Spring's own callbacks unbind their resources right after this. */
  @Override
  public void beforeCompletion() {
    inspectResources();
  }

  /** Resets the use count of an EntityManager that is already bound, so that a new use shows. */
  private void forgetEarlierUses(Object key, Object resource) {
    if (isStraySession(key, resource) && resource instanceof ResourceHolderSupport holder) {
      while (holder.isOpen()) {
        holder.released();
      }
    }
  }

  void inspectResources() {
    Set<Object> before = boundBefore;
    if (before != null) {
      getResourceMap().forEach((key, resource) -> inspect(!before.contains(key), key, resource));
    }
  }

  private void inspect(boolean isNew, Object key, Object resource) {
    if (isStraySession(key, resource)
        && (isNew || (resource instanceof ResourceHolderSupport holder && holder.isOpen()))) {
      refuse(
          "use JPA or Hibernate outside its transaction, since nothing would flush it. It may use"
              + " the EntityManager of a JpaTransactionManager bean for Hibernate on Headroom's"
              + " DataSource; joined, that manager must have begun the transaction");
    } else if (isNew && resource instanceof ConnectionHolder other && !isSame(other, connection)) {
      refuse(OTHER_DATA_SOURCE);
    }
  }

  private boolean isStraySession(Object key, Object resource) {
    return resource.getClass().getName().startsWith(ORM_PACKAGE) && !isCommitted.test(key);
  }

  @CanIgnoreReturnValue
  private IllegalTransactionStateException refuse(String what) {
    refusal = new IllegalTransactionStateException("A writer must not " + what);
    return refusal;
  }
}
