package dev.headroom.jdbi.internal.connection;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.headroom.jdbi.WriterScope;
import dev.headroom.jdbi.internal.sql.SqlTransaction;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One of Headroom's own transactions, on a connection that it has borrowed. */
final class OwnTransaction extends SqlTransaction {

  private final Database database;
  private final Lease lease;
  private final WriterScope scope;
  private final Runnable release;
  private final CompletableFuture<Boolean> committed = new CompletableFuture<>();

  @GuardedBy("this")
  private @Nullable WriterConnection lent;

  @GuardedBy("this")
  private boolean stopped;

  OwnTransaction(
      Database database, Lease lease, Duration lockWait, WriterScope scope, Runnable release) {
    super(lease.db, database.dialect(), lockWait, lease::fail);
    this.database = database;
    this.lease = lease;
    this.scope = scope;
    this.release = release;
  }

  @Override
  public void runWriter(StoreWriter<?> writer, List<? extends StoreWriter.Decided> calls) {
    WriterConnection loan = new WriterConnection(database, lease.connection);
    synchronized (this) {
      if (stopped) {
        return;
      }
      lent = loan;
    }
    loan.run(
        () -> {
          scope.run(loan.connection(), committed, loan.handOver(writer, calls));
          return true;
        },
        lease::failInWriter);
  }

  @Override
  public synchronized void stopWriter() {
    stopped = true;
    if (lent == null || lent.takeBack()) {
      lease.rollBack();
    }
    // The writer may have unwrapped the connection.
    lease.discard();
  }

  @Override
  public void commit() {
    try {
      lease.commit();
    } catch (StoreException e) {
      if (lease.isBroken()) {
        committed.completeExceptionally(e);
      }
      throw e;
    }
    committed.complete(true);
  }

  @Override
  public void close() {
    if (committed.complete(false)) {
      lease.rollBack();
    }
    release.run();
  }
}
