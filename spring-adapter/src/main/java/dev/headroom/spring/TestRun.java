package dev.headroom.spring;

import dev.headroom.internal.InWriter;
import dev.headroom.jdbi.WriterScope.Run;
import dev.headroom.spring.Ending.Fate;
import java.sql.Connection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Runs work or a writer in a test's transaction as a batch would run it. If it joined in the usual
 * way, it would share the test's persistence context and thread-locals, and could pass where
 * production fails.
 */
final class TestRun {
  private static final Set<String> BEGIN_TRANSACTIONS =
      Set.of(TransactionAspectSupport.class.getName(), TransactionTemplate.class.getName());

  private TestRun() {}

  /** Only the stack shows a method that has joined the test's transaction. */
  static boolean isOutsideTheApplicationsTransactions() {
    return StackWalker.getInstance()
        .walk(
            frames -> frames.noneMatch(frame -> BEGIN_TRANSACTIONS.contains(frame.getClassName())));
  }

  static void asInProduction(
      SpringWriterScope scope, WatchedTransaction test, Connection connection, Run run)
      throws Exception {
    WriterCall call = scope.onCall();
    FutureTask<?> task =
        new FutureTask<>(
            scope.prepare(
                connection, List.of(new Run(List.of(call), run.isWork(), run.code(), () -> {}))));
    new Thread(null, () -> InWriter.during(task), "headroom-test-writer", 0, false).start();
    try {
      task.get();
      test.pending.tell(committed -> call.end(committed ? Fate.COMMITTED : Fate.ROLLED_BACK));
    } catch (ExecutionException | InterruptedException e) {
      call.end(Fate.ROLLED_BACK);
      throw e.getCause() instanceof Exception thrown ? thrown : e;
    } finally {
      // The test must read what the run has written, and not its own stale entities.
      for (JpaUnit unit : call.resources.units()) {
        unit.clearCurrentSession();
      }
    }
  }
}
