package dev.headroom.jdbi;

import dev.headroom.Headroom;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/**
 * The body of {@link JdbiHeadroom#inTransaction}. It may run more than once.
 *
 * @param <T> its result
 * @param <X> the checked exception that it throws
 */
@FunctionalInterface
public interface TransactionWork<T extends @Nullable Object, X extends Exception> {
  /**
   * Does the work. It must not commit, roll back or close the connection.
   *
   * @param connection for your own statements. Headroom learns of a rollback from the errors on it,
   *     so do not swallow one on a connection that you have unwrapped from it
   * @param joined Headroom, joined to that connection
   */
  T run(Connection connection, Headroom joined) throws X;
}
