package dev.headroom.spring;

import static org.springframework.jdbc.datasource.DataSourceUtils.getTargetConnection;
import static org.springframework.transaction.support.TransactionSynchronizationManager.getResourceMap;

import java.sql.Connection;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.core.PriorityOrdered;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.support.ResourceHolderSupport;
import org.springframework.transaction.support.TransactionSynchronization;

/**
 * A callback of one transaction, which fails a writer whose work would be dropped or would commit
 * apart from its request.
 *
 * <p>Every transaction manager suspends the thread's callbacks before it begins or leaves a
 * transaction. And Spring binds to the thread each session or connection that it opens during one.
 */
final class WriterGuard implements TransactionSynchronization, PriorityOrdered {

  /** By name, since JPA is optional. Spring's holders for JPA and Hibernate are all in here. */
  private static final String ORM_PACKAGE = "org.springframework.orm.";

  private record Run(Connection connection, Set<Object> boundBefore) {}

  private final Predicate<Object> isCommitted;
  private @Nullable Run run;

  /** It fails the run even if the writer swallows it, since some rows are then missing. */
  private @Nullable IllegalTransactionStateException refusal;

  /** The predicate says whether the transaction commits the session that is bound to a key. */
  WriterGuard(Predicate<Object> isCommitted) {
    this.isCommitted = isCommitted;
  }

  void run(Connection connection, Callable<?> writer) throws Exception {
    getResourceMap().forEach(this::forgetEarlierUses);
    run = new Run(connection, Set.copyOf(getResourceMap().keySet()));
    refusal = null;
    Exception failure = null;
    try {
      writer.call();
    } catch (Exception e) {
      failure = e;
    } finally {
      inspectResources();
      run = null;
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

  /** First, because Spring does not resume callbacks that it suspended before one that throws. */
  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  @Override
  public void suspend() {
    if (run != null) {
      refusal =
          refusal(
              "begin or leave a transaction, since its work would commit apart. REQUIRES_NEW,"
                  + " NOT_SUPPORTED and other managers do so, such as JPA's for Spring Data");
      throw refusal;
    }
  }

  /** Spring's own callbacks unbind their resources right after this. */
  @Override
  public void beforeCompletion() {
    inspectResources();
  }

  /** Each use of an EntityManager that is already bound, as by open-in-view, opens its holder. */
  private void forgetEarlierUses(Object key, Object resource) {
    if (isStraySession(key, resource) && resource instanceof ResourceHolderSupport holder) {
      while (holder.isOpen()) {
        holder.released();
      }
    }
  }

  private void inspectResources() {
    Run current = run;
    if (current != null) {
      getResourceMap().forEach((key, resource) -> inspect(current, key, resource));
    }
  }

  private void inspect(Run current, Object key, Object resource) {
    boolean isNew = !current.boundBefore.contains(key);
    if (isStraySession(key, resource)
        && (isNew || (resource instanceof ResourceHolderSupport holder && holder.isOpen()))) {
      refusal =
          refusal("use JPA or Hibernate outside a JPA transaction, since nothing would flush it");
    } else if (isNew
        && resource instanceof ConnectionHolder other
        && !getTargetConnection(other.getConnection())
            .equals(getTargetConnection(current.connection))) {
      refusal = refusal("use another DataSource, since its work commits apart");
    }
  }

  private boolean isStraySession(Object key, Object resource) {
    return resource.getClass().getName().startsWith(ORM_PACKAGE) && !isCommitted.test(key);
  }

  private static IllegalTransactionStateException refusal(String what) {
    return new IllegalTransactionStateException(
        "A writer must not "
            + what
            + ". Use JDBC on the writer's connection, or do that work and call Headroom in one"
            + " @Transactional method");
  }
}
