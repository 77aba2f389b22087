package dev.headroom.spi;

import java.util.function.Consumer;

/**
 * Runs a follower's handler in a framework's transaction. The follower's cursor is stored in that
 * transaction too, so the handler's writes to the same database happen exactly once.
 *
 * @param <T> what represents the transaction, such as its connection
 */
@FunctionalInterface
public interface FollowerScope<T> {
  /** Runs the work on this thread in a new transaction, and commits unless the work throws. */
  void run(Consumer<T> work);
}
