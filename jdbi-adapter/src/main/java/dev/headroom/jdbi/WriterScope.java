package dev.headroom.jdbi;

import java.sql.Connection;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;

/** Lets a framework make a shared transaction its current one while a {@link BatchWriter} runs. */
@FunctionalInterface
public interface WriterScope {

  /**
   * Runs the writer on this thread.
   *
   * @param connection what the writer is given
   * @param committed completes with whether the transaction has committed, or exceptionally if that
   *     is unknown. It does so on the thread that commits, which must not be kept waiting
   */
  void run(Connection connection, CompletionStage<Boolean> committed, Callable<?> writer)
      throws Exception;

  /** Runs the writer of a joined call, on the caller's thread and in the caller's transaction. */
  default void runJoined(Callable<?> writer) throws Exception {
    writer.call();
  }
}
