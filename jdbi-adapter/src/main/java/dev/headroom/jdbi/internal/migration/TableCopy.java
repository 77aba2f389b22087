package dev.headroom.jdbi.internal.migration;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Copies one old table, a chunk at a time. */
interface TableCopy {
  int MAX_ROWS = 500;

  String oldTable();

  /** Returns the rows of the place's tenant that come after the place. */
  Range restOfTenant(Place place);

  /** Copies the first rows of the range. Returns the last of them, or null if there are none. */
  @Nullable Place copyChunk(Range range) throws SQLException;

  default void reportDamage(Place place, RuntimeException cause) {
    LoggerFactory.getLogger(Migration.class)
        .error(
            "A damaged row could not be converted, and remains in {}: {}",
            oldTable(),
            place,
            cause);
  }
}
