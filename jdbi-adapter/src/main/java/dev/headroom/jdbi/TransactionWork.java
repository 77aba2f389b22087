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
   * Runs the body. It must not commit, roll back or close the connection.
   *
   * @param connection for your own statements. It is a proxy, through which Headroom sees the
   *     errors that roll the transaction back. If you {@code unwrap} it, Headroom cannot see them,
   *     so let every error on the unwrapped connection propagate
   * @param joined Headroom, joined to that connection
   */
  T run(Connection connection, Headroom joined) throws X;
}
