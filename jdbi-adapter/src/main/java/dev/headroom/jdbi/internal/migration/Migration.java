package dev.headroom.jdbi.internal.migration;

import dev.headroom.SchemaException;
import dev.headroom.jdbi.internal.dialect.Restoring;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies the tables that V1_1 set aside. Each chunk commits together with the one row that records
 * the progress, so a kill loses nothing, and instances that start at once take turns. The last
 * commit deletes version 1 from headroom_schema, which is what lets instances serve.
 */
public final class Migration {
  private static final Logger log = LoggerFactory.getLogger(Migration.class);

  private static final Duration LOG_INTERVAL = Duration.ofSeconds(5);

  private record Progress(int step, Place place) {}

  private final Statements sql;
  private final List<TableCopy> steps;
  private long loggedAt = System.nanoTime();

  /** The connection must be in autocommit. The function gives the argument for a name or a key. */
  public Migration(Connection connection, Function<String, Object> viewText) {

    sql = new Statements(connection);
    steps = List.of(new CounterCopy(sql, viewText), new HoldCopy(sql), new LedgerCopy(sql));
  }

  /** Returns once all has been copied, by this instance or by others. */
  public void run() throws SQLException {
    log.info("Copying Headroom's data from format 1");
    try (Restoring unused = sql.leaveAutoCommit()) {
      boolean more;
      do {
        more = sql.commit(this::copyChunk);
      } while (more);
    }
    log.info("Headroom's data has been copied. The headroom_v1_* tables are no longer used");
  }

  private boolean copyChunk() throws SQLException {
    List<Progress> found =
        sql.query(
            "SELECT step, tenant, last_key, expires_at, request_id FROM headroom_v1_progress WHERE id = 1 FOR UPDATE",
            row ->
                new Progress(
                    row.getInt(1),
                    new Place(row.getString(2), row.getBytes(3), row.getLong(4), row.getBytes(5))));
    if (found.isEmpty()) {
      throw new SchemaException(
          "headroom_v1_progress is empty. Run all of V1_1__headroom.sql", null);
    }
    Progress progress = found.get(0);
    if (progress.step == steps.size()) {
      sql.update("DELETE FROM headroom_schema WHERE version = 1");
      return false;
    }
    Progress next = advance(progress);
    sql.update(
        "UPDATE headroom_v1_progress SET step = ?, tenant = ?, last_key = ?, expires_at = ?, request_id = ? WHERE id = 1",
        next.step,
        next.place.tenant(),
        next.place.key(),
        next.place.expiresAt(),
        next.place.request());
    return true;
  }

  private Progress advance(Progress progress) throws SQLException {
    TableCopy table = steps.get(progress.step);
    if (System.nanoTime() - loggedAt > LOG_INTERVAL.toNanos()) {
      loggedAt = System.nanoTime();
      log.info(
          "Copying {} (table {} of {}), at {}",
          table.oldTable(),
          progress.step + 1,
          steps.size(),
          progress.place);
    }
    Place last = table.copyChunk(table.restOfTenant(progress.place));
    if (last == null) {
      last = table.copyChunk(Range.afterTenant(progress.place));
    }
    return last == null
        ? new Progress(progress.step + 1, Place.startOf(""))
        : new Progress(progress.step, last);
  }
}
