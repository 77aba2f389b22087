package dev.headroom.faults;

import dev.headroom.Headroom;
import dev.headroom.jdbi.JdbiHeadroom;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** Another node on a new database, with a transaction that stays open. It never sweeps. */
public final class Stranger implements AutoCloseable {
  public final String url = Server.newDatabase();
  public final JdbiHeadroom headroom =
      JdbiHeadroom.builder(url).installSchema().sweeper(false).timeout(Waits.PATIENCE).build();
  public final Connection transaction;

  public Stranger() throws SQLException {
    transaction = DriverManager.getConnection(url);
    transaction.setAutoCommit(false);
  }

  /** Returns the view whose calls keep their locks until {@link #unlock()}. */
  public Headroom locking() {
    return headroom.in(transaction);
  }

  public void unlock() throws SQLException {
    transaction.rollback();
  }

  @Override
  public void close() throws SQLException {
    try (headroom) {
      transaction.close();
    }
  }
}
