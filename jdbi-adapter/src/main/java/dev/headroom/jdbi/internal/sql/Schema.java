package dev.headroom.jdbi.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headroom.SchemaException;
import dev.headroom.internal.Backoff;
import dev.headroom.jdbi.internal.dialect.Dialect;
import dev.headroom.jdbi.internal.dialect.Sql;
import dev.headroom.jdbi.internal.dialect.SqlConnection;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import org.jdbi.v3.core.JdbiException;

/** Checks the schema's version at start-up, and installs the schema if asked. */
public final class Schema {
  private static final int VERSION = 2;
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

  public void verify() {
    int found = installedVersion();
    if (found < VERSION) {
      throw new SchemaException(
          "Headroom's tables are missing. Call installSchema() on the builder (in Spring Boot, set"
              + " headroom.install-schema=always), or run classpath:"
              + file()
              + " with your migration tool",
          null);
    }
    if (found > VERSION) {
      throw new SchemaException(
          "The database has Headroom schema %s, and this library knows only %s. Upgrade the library"
              .formatted(found, VERSION),
          null);
    }
  }

  /** Every statement can be run again, so a node that collides with another simply does that. */
  public void install() {
    synchronized (INSTALLING) {
      for (int tries = 1; installedVersion() < VERSION; tries++) {
        try {
          db.handle().createScript(script()).execute();
          return;
        } catch (JdbiException e) {
          if (tries == MAX_TRIES) {
            Throwable cause = Errors.translate(e, dialect);
            throw new SchemaException("Could not run " + file() + ": " + cause.getMessage(), cause);
          }
          Backoff.pause(tries, Duration.ofSeconds(1));
        }
      }
    }
  }

  private int installedVersion() {
    try {
      return Sql.of(dialect.select() + "MAX(version) FROM headroom_schema")
          .query(db, (row, context) -> row.getInt(1))
          .get(0);
    } catch (JdbiException e) {
      if (Errors.sqlCause(e).filter(dialect::isMissingTable).isPresent()) {
        return 0;
      }
      throw e;
    }
  }

  private String file() {
    return "dev/headroom/jdbi/schema/" + dialect.schemaFolder() + "/V2__headroom.sql";
  }

  private String script() {
    try (InputStream in = requireNonNull(Schema.class.getResourceAsStream("/" + file()))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
