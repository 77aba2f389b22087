package dev.headroom.jdbi.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headroom.SchemaException;
import dev.headroom.internal.Backoff;
import dev.headroom.jdbi.internal.dialect.Dialect;
import dev.headroom.jdbi.internal.dialect.SqlConnection;
import dev.headroom.jdbi.internal.migration.Migration;
import dev.headroom.jdbi.internal.migration.OldBackorders;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.JdbiException;

/** Checks the schema's version at start-up, and installs the schema if asked. */
public final class Schema {
  private static final int VERSION = 3;
  private static final String SET_ASIDE = "V1_1__headroom.sql";
  private static final String CREATE = "V3__headroom.sql";
  private static final int MAX_TRIES = 10;

  /** Embedded H2 does not take concurrent DDL well, and its nodes share one JVM. */
  private static final Object INSTALLING = new Object();

  private final SqlConnection db;
  private final Dialect dialect;

  /** The connection must be in autocommit. */
  public Schema(SqlConnection db, Dialect dialect) {
    this.db = db;
    this.dialect = dialect;
  }

  /** Returns once the data is whole in the present format, which may take copying it. */
  public void verify() throws SQLException {
    List<Integer> versions = versions();
    int found = newest(versions);
    if (found > VERSION) {
      throw new SchemaException(
          "The database has Headroom schema %s, and this library knows only %s. Upgrade the library"
              .formatted(found, VERSION),
          null);
    }
    int oldest = versions.stream().map(Math::abs).reduce(VERSION, Math::min);
    if (dialect.isRouted() && oldest < VERSION) {
      throw new SchemaException(
          "A shard has data of Headroom 0.%1$s.0. Stop the 0.%1$s.0 nodes, start Headroom with installSchema() once on each shard directly, and then restart ShardingSphere"
              .formatted(oldest),
          null);
    }
    if (!isInstalled(versions)) {
      String problem =
          found == 0
              ? "Headroom's tables are missing. Call"
              : "The database has the schema of Headroom 0.%1$s.0. Stop the 0.%1$s.0 nodes. Then call"
                  .formatted(Math.min(found, 2));
      String files = found == 1 ? file(SET_ASIDE) + " and then " + CREATE : file(CREATE);
      throw new SchemaException(
          problem
              + " installSchema() on the builder (in Spring Boot, set headroom.install-schema=always), or run classpath:"
              + files
              + " with your migration tool",
          null);
    }
    if (versions.contains(1)) {
      new Migration(db.handle().getConnection(), dialect::viewText).run();
    }
    if (versions.contains(OldBackorders.MARK)) {
      new OldBackorders(db.handle().getConnection()).run();
    }
  }

  /**
   * Every statement can be run again, so an instance that collides with another simply does that.
   */
  public void install() {
    if (dialect.isRouted()) {
      return; // Each shard gets its schema directly.
    }
    synchronized (INSTALLING) {
      for (int tries = 1; ; tries++) {
        List<Integer> versions = versions();
        if (isInstalled(versions)) {
          return;
        }
        requireOneSchema();
        String next = newest(versions) == 1 && !isSetAside() ? SET_ASIDE : CREATE;
        try {
          db.handle().createScript(script(next)).executeAsSeparateStatements();
          if (next.equals(CREATE)) {
            return;
          }
        } catch (JdbiException e) {
          db.rethrowIfLost(e);
          if (tries >= MAX_TRIES) {
            Throwable cause = Errors.translate(e, dialect);
            throw new SchemaException(
                "Could not run " + file(next) + ": " + cause.getMessage(), cause);
          }
          Backoff.pause(tries, Duration.ofSeconds(1));
        }
      }
    }
  }

  /** New tables in an earlier schema of the path would hide the old ones. */
  private void requireOneSchema() {
    Optional<String> other = dialect.otherSchemaOfTables(db);
    if (other.isPresent()) {
      throw new SchemaException(
          "Headroom is installed in the schema %s. Put that schema first in search_path for the upgrade"
              .formatted(other.get()),
          null);
    }
  }

  /** That row is the last thing that the file writes. */
  private boolean isSetAside() {
    return !numbers("id", "headroom_v1_progress").isEmpty();
  }

  /** Version 2 stays until the file's last statement, and version 1 until its rows are copied. */
  private static boolean isInstalled(List<Integer> versions) {
    return newest(versions) > VERSION || (newest(versions) == VERSION && !versions.contains(2));
  }

  private List<Integer> versions() {
    return numbers("version", "headroom_schema");
  }

  private static int newest(List<Integer> versions) {
    return versions.stream().reduce(0, Math::max);
  }

  private List<Integer> numbers(String column, String table) {
    if (!dialect.mayHave(db, table)) {
      return List.of();
    }
    try {
      return db.server().numbers(dialect.select(), column, table);
    } catch (JdbiException e) {
      if (Errors.sqlCause(e).filter(dialect::isMissingTable).isPresent()) {
        return List.of();
      }
      throw e;
    }
  }

  private String file(String name) {
    return "dev/headroom/jdbi/schema/" + dialect.schemaFolder() + "/" + name;
  }

  private String script(String name) {
    try (InputStream in = requireNonNull(Schema.class.getResourceAsStream("/" + file(name)))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
