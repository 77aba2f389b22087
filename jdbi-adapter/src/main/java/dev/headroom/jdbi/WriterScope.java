package dev.headroom.jdbi;

import dev.headroom.CallListener;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Lets a framework treat a batch's transaction as its current transaction while writers and work
 * run.
 */
public interface WriterScope {

  /**
   * One piece of the callers' code: a {@link BatchWriter} with all of its calls, or the work of one
   * call.
   *
   * @param calls the listeners that {@link #onCall} returned for those calls
   * @param isWork whether the code came from {@code with(Runnable)}, and so is given no connection
   * @param code null if the call has no work for its verdict, as for a rejection without {@code
   *     ifRejected}
   * @param onConflict to be called if the code fails because another transaction has changed a row
   *     that it read. Its calls are then tried again with their counters locked first, which keeps
   *     out the other batches on those counters
   */
  record Run(
      List<CallListener> calls, boolean isWork, @Nullable Callable<?> code, Runnable onConflict) {}

  /**
   * Called on the calling thread, when a call on its own that has a writer or work begins. The
   * returned listener is notified of the call's end.
   *
   * <p>The end tells what became of the call's runs. After a verdict that is not a replay, the runs
   * that were prepared last have committed. After an unknown outcome, runs may have committed.
   * Every other run was rolled back.
   */
  CallListener onCall();

  /**
   * Returns a task that executes the runs in order. Headroom executes the task on another thread.
   * This method itself is called on the thread that commits, so it must not block.
   *
   * @param connection the connection that the writers are given
   */
  Callable<?> prepare(Connection connection, List<Run> runs);

  /** Executes the run of a joined call, on the caller's thread and in the caller's transaction. */
  void runJoined(Connection callers, Run run) throws Exception;
}
