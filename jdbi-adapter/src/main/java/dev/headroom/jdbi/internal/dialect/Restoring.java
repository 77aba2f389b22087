package dev.headroom.jdbi.internal.dialect;

import java.sql.SQLException;

/**
 * Puts a connection back as it was. That fails on a lost connection, and in a {@code finally} it
 * would replace the exception that says why the connection was lost.
 */
public interface Restoring extends AutoCloseable {
  @Override
  void close() throws SQLException;
}
