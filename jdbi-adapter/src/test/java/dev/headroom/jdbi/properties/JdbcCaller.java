package dev.headroom.jdbi.properties;

import dev.headroom.Headroom;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.SqlFixture;
import dev.headroom.model.units.Caller;
import java.sql.Connection;
import java.sql.SQLException;

/** A caller with one plain JDBC connection. */
final class JdbcCaller implements Caller<JdbiHeadroom>, AutoCloseable {
  private final Connection connection;
  private final boolean innoDb;

  JdbcCaller(SqlFixture fixture) throws SQLException {
    this.innoDb = fixture.url().matches("jdbc:(mysql|mariadb):.*");
    this.connection = fixture.connect();
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
  }

  @Override
  public Headroom join(JdbiHeadroom instance) {
    return instance.in(connection);
  }

  @Override
  public void commit() {
    try {
      connection.commit();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void rollback() {
    try {
      connection.rollback();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public boolean seesPastItsSnapshot() {
    return innoDb;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
