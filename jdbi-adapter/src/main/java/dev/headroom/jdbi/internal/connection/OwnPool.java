package dev.headroom.jdbi.internal.connection;

import com.zaxxer.hikari.HikariDataSource;
import java.time.Duration;

/** Sets up a pool that serves only Headroom. */
public final class OwnPool {
  /** Kept open, and kept from transactions, which may wait for a call on its own. */
  private static final int SPARE = 2;

  private static final long MIN_HIKARI_TIMEOUT_MILLIS = 250;

  private OwnPool() {}

  /** Takes over a pool that has not started. Nobody waits for it longer than the timeout. */
  public static Connections of(HikariDataSource pool, Duration timeout) {
    return of(pool, timeout, timeout);
  }

  static Connections of(HikariDataSource pool, Duration timeout, Duration wait) {
    pool.setMinimumIdle(Math.min(SPARE, pool.getMaximumPoolSize()));
    pool.setAutoCommit(true);
    // After a failover every idle connection may be silent, and each is tried for this long.
    pool.setValidationTimeout(500);
    pool.setConnectionTimeout(Math.max(MIN_HIKARI_TIMEOUT_MILLIS, timeout.toMillis()));
    return new Connections(pool, timeout, wait);
  }

  /** Returns how many callers' transactions may use the pool at once. */
  public static int shareOfTransactions(HikariDataSource pool) {
    return Math.max(1, pool.getMaximumPoolSize() - SPARE);
  }
}
