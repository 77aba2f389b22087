package dev.headroom.jdbi.internal.connection;

import dev.headroom.jdbi.WriterScope;
import dev.headroom.jdbi.internal.sql.SqlReader;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.StoreReader;
import dev.headroom.spi.StoreTransaction;
import java.time.Duration;
import java.util.function.Function;

/** The store on Headroom's own transactions. */
public final class OwnStore implements CounterStore {
  private static final Duration MIN_SILENCE = Duration.ofSeconds(2);

  private final Database database;
  private final Leases leases;
  private final WriteWatch watch = new WriteWatch();
  private volatile WriterScope scope = (connection, committed, writer) -> writer.call();

  /**
   * Creates the store.
   *
   * @param timeout a call's deadline; a silent connection is given up in time to try another
   */
  public OwnStore(Database database, Duration timeout) {
    this.database = database;
    Duration third = timeout.dividedBy(3);
    this.leases = new Leases(database, third.compareTo(MIN_SILENCE) > 0 ? third : MIN_SILENCE);
  }

  public void runWritersIn(WriterScope scope) {
    this.scope = scope;
  }

  @Override
  public StoreTransaction begin(Duration lockWait) {
    Lease lease = leases.take();
    try {
      lease.beginTransaction(lockWait);
    } catch (RuntimeException e) {
      lease.giveBack();
      throw e;
    }
    if (database.dialect().isInnoDb() && lockWait.toSeconds() == 0) {
      watch.add(lease.db, lockWait);
    }
    return new OwnTransaction(
        database,
        lease,
        lockWait,
        scope,
        () -> {
          watch.remove(lease.db);
          leases.put(lease);
        });
  }

  @Override
  public <T> T read(Function<StoreReader, T> reads) {
    Lease lease = leases.fresh();
    try {
      lease.beginReading();
      return reads.apply(new SqlReader(lease.db, database.dialect(), lease::fail));
    } finally {
      lease.rollBack();
      lease.giveBack();
    }
  }

  @Override
  public boolean isSharded() {
    return database.dialect().isRouted();
  }

  @Override
  public void close() {
    watch.close();
    leases.close();
    database.connections().close();
  }
}
