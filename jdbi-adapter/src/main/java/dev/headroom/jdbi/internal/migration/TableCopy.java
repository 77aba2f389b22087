package dev.headroom.jdbi.internal.migration;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Copies one old table, a chunk at a time. */
interface TableCopy {
  int MAX_ROWS = 500;

  String oldTable();

  /**
   * Copies some of the tenant's rows after the place. Returns the last, or null if there are none.
   */
  @Nullable Place copyAfter(Place place) throws SQLException;

  default void reportDamage(Place place, RuntimeException cause) {
    LoggerFactory.getLogger(Migration.class)
        .error(
            "A damaged row could not be converted, and remains in {}: {}",
            oldTable(),
            place,
            cause);
  }
}
