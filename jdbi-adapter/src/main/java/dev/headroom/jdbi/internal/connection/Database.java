package dev.headroom.jdbi.internal.connection;

import dev.headroom.NotAppliedException;
import dev.headroom.jdbi.internal.dialect.Dialect;
import dev.headroom.jdbi.internal.dialect.Durability;
import dev.headroom.jdbi.internal.dialect.Restoring;
import dev.headroom.jdbi.internal.dialect.SqlConnection;
import dev.headroom.jdbi.internal.sql.Errors;
import dev.headroom.jdbi.internal.sql.Handles;
import dev.headroom.jdbi.internal.sql.Schema;
import dev.headroom.spi.StoreException;
import java.sql.Connection;
import java.sql.SQLException;
import org.jdbi.v3.core.JdbiException;

/** A database whose dialect is known and whose schema has been checked. */
public record Database(Connections connections, Outage outage, Dialect dialect, Handles handles) {
  public static Database open(Connections connections, boolean installSchema) {
    try (Connection connection = connections.get()) {
      Handles handles = new Handles(String.valueOf(connection.getMetaData().getURL()));
      boolean autoCommit = connection.getAutoCommit();
      connection.setAutoCommit(true);
      try (Restoring unused = () -> connection.setAutoCommit(autoCommit);
          SqlConnection db = handles.on(connection)) {
        Dialect dialect = Dialect.of(connection.getMetaData(), db).fitTo(db);
        Schema schema = new Schema(db, dialect);
        if (installSchema) {
          schema.install();
        }
        schema.verify();
        Durability.check(db, dialect);
        connections.watchForOutages();
        return new Database(connections, connections.outage, dialect, handles);
      }
    } catch (SQLException | JdbiException e) {
      Exception cause = Errors.sqlCause(e).map(Exception.class::cast).orElse(e);
      throw new NotAppliedException("Headroom could not start: " + cause.getMessage(), cause);
    }
  }

  /**
   * Notes an error that shows a session to be lost or unable to write, and returns whether to
   * replace its connection. A new one may reach a new primary, but not every call need find out.
   */
  boolean mustReplaceAfter(SQLException e) {
    // One shard's trouble is not the others'.
    if (dialect.isRouted()) {
      return true;
    }
    if (dialect.refusesWrites(e)) {
      return outage.failed("The database refuses writes", e);
    }
    outage.failed("A connection to the database was lost", e);
    return true;
  }

  StoreException translate(Exception failure) {
    return Errors.translate(failure, dialect);
  }
}
