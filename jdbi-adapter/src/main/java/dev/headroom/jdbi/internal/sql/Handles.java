package dev.headroom.jdbi.internal.sql;

import dev.headroom.jdbi.internal.dialect.Sql;
import dev.headroom.jdbi.internal.dialect.SqlConnection;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.LedgerRow;
import java.sql.Connection;
import java.sql.Types;
import org.jdbi.v3.core.ConnectionFactory;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.argument.AbstractArgumentFactory;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.config.ConfigRegistry;
import org.jdbi.v3.core.statement.StatementCustomizers;
import org.jdbi.v3.core.statement.TemplateEngine;
import org.jdbi.v3.sqlobject.SqlObjectPlugin;

/**
 * Opens Jdbi handles that only run statements: they never close their connection or end its
 * transaction. Jdbi's own transactions do nothing on a connection whose autocommit is off.
 */
public final class Handles {
  /** A Jdbi is costly to set up and takes no connection as an argument, so it is passed here. */
  private static final ThreadLocal<Connection> OPENING = new ThreadLocal<>();

  private final boolean hasOneServer;
  private final Jdbi jdbi =
      Jdbi.create(
              new ConnectionFactory() {
                @Override
                public Connection openConnection() {
                  return OPENING.get();
                }

                @Override
                public void closeConnection(Connection connection) {}
              })
          .installPlugin(new SqlObjectPlugin())
          .setSqlParser(Sql.UNPARSED)
          .setTemplateEngine(TemplateEngine.NOP)
          // Results are read whole, and a streamed one makes Connector/J lose track of the
          // transaction.
          .addCustomizer(StatementCustomizers.fetchSize(0))
          .configure(org.jdbi.v3.core.Handles.class, c -> c.setForceEndTransactions(false))
          .registerArgument(
              new AbstractArgumentFactory<byte[]>(Types.LONGVARBINARY) {
                @Override
                protected Argument build(byte[] bytes, ConfigRegistry config) {
                  return (index, statement, context) -> Sql.bind(statement, index, bytes);
                }
              })
          .registerRowMapper(CounterRow.class, Rows::counter)
          .registerRowMapper(LedgerRow.OfRequest.class, Rows::request)
          .registerRowMapper(LedgerRow.OfHistory.class, Rows::page);

  public Handles(String url) {
    hasOneServer = SqlConnection.isOneServer(url);
  }

  public SqlConnection on(Connection connection) {
    return new SqlConnection(connection, hasOneServer, this::open);
  }

  private Handle open(Connection connection) {
    OPENING.set(connection);
    try {
      return jdbi.open();
    } finally {
      OPENING.remove();
    }
  }
}
