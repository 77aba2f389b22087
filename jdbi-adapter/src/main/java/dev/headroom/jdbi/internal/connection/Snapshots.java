package dev.headroom.jdbi.internal.connection;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.StoreReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells when a joined read on InnoDB would mix two moments. A row that the transaction has written
 * shows its newest state, while that counter's holds still show the snapshot. They agree only if
 * the snapshot has the version that the transaction built on, which its history tells.
 */
public final class Snapshots {
  /** A connection that is never returned to a pool forgets its oldest transactions. */
  private static final int MAX_COUNTERS = 100_000;

  /** The versions that one connection wrote in a row: those after the base, up to the last. */
  private record Run(long base, long last) {}

  private final Cache<Connection, Map<CounterId, Run>> written =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  void wrote(Connection connection, CounterId counter, long version) {
    Map<CounterId, Run> runs = written.get(identityOf(connection), c -> new ConcurrentHashMap<>(2));
    if (runs.size() > MAX_COUNTERS) {
      runs.clear();
    }
    runs.merge(
        counter,
        new Run(version - 1, version),
        (run, next) ->
            run.last == next.base || run.last == version ? new Run(run.base, version) : next);
  }

  boolean mayMix(Connection connection, CounterRow.WithHolds found, StoreReader snapshot) {
    CounterRow row = found.row();
    boolean hasHolds =
        row.nextDue() != Long.MAX_VALUE || found.due().add(found.open()).signum() != 0;
    Map<CounterId, Run> runs = hasHolds ? written.getIfPresent(identityOf(connection)) : null;
    Run run = runs == null ? null : runs.get(row.id());
    if (run == null || run.last != row.version()) {
      return false;
    }
    // A confirm adds no history, and a hold that seems due may have been confirmed since the
    // snapshot.
    return found.due().signum() != 0
        || (run.base > 0
            && snapshot.pages(row.id(), LedgerRow.OfHistory.startOf(run.base), 1).stream()
                .noneMatch(page -> page.version() == run.base));
  }

  /**
   * Frameworks may wrap one transaction's connection anew for each use; its metadata leads past
   * them.
   */
  private static Connection identityOf(Connection connection) {
    try {
      return requireNonNullElse(connection.getMetaData().getConnection(), connection);
    } catch (SQLException e) {
      return connection;
    }
  }
}
