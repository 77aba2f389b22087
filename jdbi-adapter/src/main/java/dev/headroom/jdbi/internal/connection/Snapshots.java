package dev.headroom.jdbi.internal.connection;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.LedgerRow;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32C;

/**
 * Tells when a joined read on InnoDB could mix two moments: a row that the transaction has written
 * shows its newest state, while that counter's holds still show the snapshot.
 */
public final class Snapshots {
  /** A connection that is never returned to a pool forgets its oldest transactions. */
  private static final int MAX_COUNTERS = 100_000;

  /** The version at which each connection last left a counter. */
  private final Cache<Connection, Map<Long, Long>> written =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  void wrote(Connection connection, List<LedgerRow.OfHistory> pages) {
    Map<Long, Long> versions = written.get(identityOf(connection), c -> new ConcurrentHashMap<>(2));
    if (versions.size() > MAX_COUNTERS) {
      versions.clear();
    }
    pages.forEach(page -> versions.put(digest(page.counter()), page.version()));
  }

  /**
   * Returns whether holds matter to the read, and this connection wrote the row, now or in an
   * earlier transaction.
   */
  boolean mayMix(Connection connection, CounterRow.WithHolds found, long horizon) {
    CounterRow row = found.row();
    boolean hasHolds = row.nextDue() <= horizon || !found.holds().isEmpty();
    Map<Long, Long> versions = hasHolds ? written.getIfPresent(identityOf(connection)) : null;
    return versions != null && versions.getOrDefault(digest(row.id()), -1L) == row.version();
  }

  /** Stands for an id, which may have thousands of bytes. */
  private static long digest(CounterId id) {
    CRC32C other = new CRC32C();
    other.update(id.bytes());
    return other.getValue() << Integer.SIZE | Integer.toUnsignedLong(id.hashCode());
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
