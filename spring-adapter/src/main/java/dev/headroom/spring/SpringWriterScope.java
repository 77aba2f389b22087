package dev.headroom.spring;

import dev.headroom.CallListener;
import dev.headroom.jdbi.WriterScope;
import io.micrometer.context.ContextSnapshot;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Gives each run a Spring transaction of its own on the batch's connection. A <i>run</i> is one
 * execution of a call's work, or of a writer for all of its calls.
 *
 * <p>So each call's work has its own persistence context, callbacks and resources, as it would
 * under {@code @Transactional}. The calls share only the commit, and the statements that insert
 * their rows.
 */
final class SpringWriterScope implements WriterScope {
  private static final int CLOSE_WAIT_SECONDS = 10;
  private static final int MAX_CAUSES = 16;

  /** By name, since JPA is optional. */
  private static final String JPA_VERSION_CONFLICT = "jakarta.persistence.OptimisticLockException";

  private final Resources resources;

  /** Each call holds a permit until its callbacks have run. */
  private final Semaphore openCalls = new Semaphore(Integer.MAX_VALUE);

  private volatile boolean expectsTestTransactions;

  SpringWriterScope(Resources resources) {
    this.resources = resources;
  }

  @Override
  public WriterCall onCall() {
    Resources.releaseIdleConnections();
    WriterCall call = new WriterCall(CallerContext.capture(), resources.find(), openCalls::release);
    openCalls.acquireUninterruptibly();
    return call;
  }

  @Override
  public Callable<?> prepare(Connection connection, List<Run> runs) {
    List<Ending> endings = new ArrayList<>(runs.size());
    Map<CallListener, List<Ending>> byCall = new HashMap<>();
    for (Run run : runs) {
      CallerContext first = ((WriterCall) run.calls().get(0)).context;
      Ending ending = new Ending(run.isWork() ? first : first.anonymous(), run.calls().size());
      endings.add(ending);
      run.calls()
          .forEach(call -> byCall.computeIfAbsent(call, c -> new ArrayList<>(1)).add(ending));
    }
    byCall.forEach((call, attempt) -> ((WriterCall) call).attempted(attempt));
    return () -> {
      HeldInserts inserts = new HeldInserts(connection, byCall.size() > 1);
      for (int i = 0; i < runs.size(); i++) {
        run(runs.get(i), endings.get(i), inserts);
      }
      inserts.send();
      return true;
    };
  }

  private static void run(Run run, Ending ending, HeldInserts inserts) throws Exception {
    Callable<?> code = run.code();
    WriterCall first = (WriterCall) run.calls().get(0);
    WriterTransaction transaction = null;
    ending.begin();
    try {
      if (code != null) {
        inserts.nextRun(run.isWork() ? first : null);
        try (ContextSnapshot.Scope unused = ending.context.open()) {
          transaction = WriterTransaction.inBatch(first, run.isWork(), inserts);
          runWatched(transaction, code, run.calls());
        }
      }
    } catch (Exception e) {
      if (isVersionConflict(e)) {
        run.onConflict().run();
      }
      throw e;
    } finally {
      ending.ran(transaction);
    }
  }

  private static boolean isVersionConflict(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(MAX_CAUSES)
        .anyMatch(
            cause ->
                cause instanceof OptimisticLockingFailureException
                    || cause.getClass().getName().equals(JPA_VERSION_CONFLICT));
  }

  /** Runs the code, and refuses it if it has used the Hibernate session of one of its callers. */
  private static void runWatched(
      WriterTransaction transaction, Callable<?> code, List<CallListener> calls) throws Exception {
    List<CallersSession.Watch> watches = new ArrayList<>(0);
    calls.forEach(call -> watches.addAll(((WriterCall) call).sessions));
    Exception refusal = null;
    try {
      for (CallersSession.Watch watch : watches) {
        watch.beginRun();
      }
      transaction.run(code);
    } finally {
      for (CallersSession.Watch watch : watches) {
        Exception found = watch.endRun();
        refusal = refusal != null ? refusal : found;
      }
    }
    if (refusal != null) {
      throw refusal;
    }
  }

  @Override
  public void runJoined(Connection callers, Run run) throws Exception {
    WatchedTransaction transaction = owning(callers);
    if (transaction == null && run.isWork()) {
      throw new IllegalStateException(
          "with(Runnable) joins only a Spring transaction. Use a BatchWriter on this connection");
    }
    if (run.code() == null) {
      return;
    }
    if (transaction == null) {
      run.code().call();
    } else if (expectsTestTransactions && TestRun.isOutsideTheApplicationsTransactions()) {
      TestRun.asInProduction(this, transaction, callers, run);
    } else {
      transaction.runWriter(callers, resources.find().others(), run.code());
    }
  }

  private @Nullable WatchedTransaction owning(Connection connection) {
    return TransactionSynchronizationManager.getResource(resources.dataSource)
                instanceof ConnectionHolder holder
            && WriterGuard.isSame(holder, connection)
        ? WatchedTransaction.owning(holder)
        : null;
  }

  void expectTestTransactions() {
    expectsTestTransactions = true;
  }

  /** Waits for the callbacks of calls that have ended, which may still need the application. */
  void awaitCallbacks() {
    try {
      if (openCalls.tryAcquire(Integer.MAX_VALUE, CLOSE_WAIT_SECONDS, TimeUnit.SECONDS)) {
        openCalls.release(Integer.MAX_VALUE);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
