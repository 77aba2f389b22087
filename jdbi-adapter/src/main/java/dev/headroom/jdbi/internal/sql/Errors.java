package dev.headroom.jdbi.internal.sql;

import dev.headroom.jdbi.internal.dialect.Dialect;
import dev.headroom.spi.StoreException;
import java.sql.SQLException;
import java.util.Optional;

/** Finds the database's own error behind an exception, and classifies it. */
public final class Errors {
  private static final int MAX_DEPTH = 20;

  private Errors() {}

  public static Optional<SQLException> sqlCause(Throwable failure) {
    Throwable cause = failure;
    for (int depth = 0; cause != null && depth < MAX_DEPTH; depth++, cause = cause.getCause()) {
      if (cause instanceof SQLException sql) {
        return Optional.of(sql);
      }
    }
    return Optional.empty();
  }

  /** Jdbi's wrapper is dropped: its message is the statement, which may be megabytes long. */
  public static StoreException translate(Exception failure, Dialect dialect) {
    return sqlCause(failure)
        .map(
            sql -> new StoreException(dialect.classify(sql), String.valueOf(sql.getMessage()), sql))
        .orElseGet(
            () -> new StoreException(StoreException.Kind.OTHER, failure.toString(), failure));
  }
}
