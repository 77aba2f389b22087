package dev.headroom.jdbi.internal.dialect;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.spi.RowId;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.ParsedSql;
import org.jdbi.v3.core.statement.SqlParser;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.StatementCustomizer;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jspecify.annotations.Nullable;

/**
 * A statement whose length depends on the batch, with its arguments. Each size is a new text, and
 * may have thousands of arguments, so it bypasses Jdbi's parser and argument look-up.
 */
public final class Sql implements StatementCustomizer {
  /** Hands a statement to the driver as it is. */
  public static final SqlParser UNPARSED =
      new SqlParser() {
        @Override
        public ParsedSql parse(String sql, StatementContext context) {
          return ParsedSql.builder().append(sql).build();
        }

        @Override
        public String nameParameter(String name, StatementContext context) {
          return name;
        }
      };

  private final StringBuilder text = new StringBuilder(256);
  private final List<@Nullable Object> arguments = new ArrayList<>();

  /** Starts a statement. Users' values go in the arguments, never in the text. */
  public static Sql of(String text, @Nullable Object... arguments) {
    return new Sql().add(text, arguments);
  }

  @CanIgnoreReturnValue
  public Sql add(String more, @Nullable Object... values) {
    text.append(more);
    Collections.addAll(arguments, values);
    return this;
  }

  /**
   * A value that is the same for many rows. Spelled out, it costs the driver less than an argument.
   */
  public record Literal(Object value, String text) {}

  static @Nullable Object valueOf(@Nullable Object argument) {
    return argument instanceof Literal literal ? literal.value : argument;
  }

  /** Adds the rows of an INSERT. */
  @CanIgnoreReturnValue
  Sql values(List<@Nullable Object[]> rows) {
    for (int i = 0; i < rows.size(); i++) {
      char before = '(';
      text.append(i == 0 ? "" : ",");
      for (Object value : rows.get(i)) {
        text.append(before).append(value instanceof Literal literal ? literal.text : "?");
        if (!(value instanceof Literal)) {
          arguments.add(value);
        }
        before = ',';
      }
      text.append(')');
    }
    return this;
  }

  /** Adds the template once for each row. */
  @CanIgnoreReturnValue
  public Sql repeat(String template, String separator, List<@Nullable Object[]> rows) {
    for (int i = 0; i < rows.size(); i++) {
      text.append(i == 0 ? "" : separator);
      add(template, rows.get(i));
    }
    return this;
  }

  @CanIgnoreReturnValue
  public Sql add(Sql more) {
    text.append(more.text);
    arguments.addAll(more.arguments);
    return this;
  }

  /**
   * Adds a condition that holds for these sorted ids: a list for each tenant, or the cheaper {@code
   * = ?}.
   */
  @CanIgnoreReturnValue
  public Sql matching(String column, List<? extends RowId> ids) {
    text.append('(');
    for (int from = 0, to = 1; to <= ids.size(); to++) {
      if (to == ids.size() || !ids.get(to).tenant().equals(ids.get(from).tenant())) {
        add((from == 0 ? "" : " OR ") + "tenant = ? AND " + column, ids.get(from).tenant());
        text.append(to - from == 1 ? " = ?" : " IN (?" + ",?".repeat(to - from - 1) + ")");
        ids.subList(from, to).forEach(id -> arguments.add(id.bytes()));
        from = to;
      }
    }
    return add(")");
  }

  /**
   * Runs a write without Jdbi. Jdbi's own update calls {@code execute()}, before which Connector/J
   * asks the server whether the session is read-only: twice the round trips.
   */
  @CanIgnoreReturnValue
  public int update(SqlConnection db) {
    return run(db, (statement, ready) -> ready.update());
  }

  /**
   * Runs one or several statements of any kind, for their effects and their errors.
   *
   * @param judged whether to return false if the first value of any result is false
   */
  public boolean execute(SqlConnection db, boolean judged) {
    return run(
            db,
            (statement, ready) -> {
              // A driver that streams would return at the first result, before the later errors.
              statement.setFetchSize(0);
              boolean isResult = ready.execute();
              return !judged || areAllTrue(statement, isResult) ? 1 : 0;
            })
        == 1;
  }

  private static boolean areAllTrue(Statement statement, boolean startsWithResult)
      throws SQLException {
    boolean all = true;
    for (boolean isResult = startsWithResult;
        isResult || statement.getUpdateCount() != -1;
        isResult = statement.getMoreResults()) {
      if (isResult) {
        ResultSet result = statement.getResultSet();
        all &= result.next() && result.getBoolean(1);
      }
    }
    return all;
  }

  /** A statement that has its arguments. */
  private interface Ready {
    int update() throws SQLException;

    boolean execute() throws SQLException;
  }

  private record Spelled(Statement statement, String sql) implements Ready {
    @Override
    public int update() throws SQLException {
      return statement.executeUpdate(sql);
    }

    @Override
    public boolean execute() throws SQLException {
      return statement.execute(sql);
    }
  }

  private record Bound(PreparedStatement statement) implements Ready {
    @Override
    public int update() throws SQLException {
      return statement.executeUpdate();
    }

    @Override
    public boolean execute() throws SQLException {
      return statement.execute();
    }
  }

  private interface Use {
    int of(Statement statement, Ready ready) throws SQLException;
  }

  @CanIgnoreReturnValue
  private int run(SqlConnection db, Use use) {
    try {
      if (db.takesLiterals()) {
        Statement plain = db.plainStatement();
        Ready ready = new Spelled(plain, MySqlLiterals.spelledOut(text, arguments, bytes()));
        return db.execute(plain, () -> use.of(plain, ready), arguments.size());
      }
      PreparedStatement statement = db.prepare(text.toString());
      bind(statement);
      int changed =
          db.execute(statement, () -> use.of(statement, new Bound(statement)), arguments.size());
      statement.clearParameters();
      return changed;
    } catch (SQLException e) {
      throw new UnableToExecuteStatementException(e, null);
    }
  }

  /** Sets a variable for this statement alone, as MariaDB can, beside any that it sets already. */
  Sql withSetting(String setting) {
    String start = "SET STATEMENT ";
    if (text.indexOf(start) == 0) {
      text.insert(start.length(), setting + ", ");
    } else {
      text.insert(0, start + setting + " FOR ");
    }
    return this;
  }

  public int arguments() {
    return arguments.size();
  }

  /** Returns about how many bytes it has, before the driver escapes them. */
  public int bytes() {
    int bytes = text.length();
    for (Object value : arguments) {
      bytes += bytesOf(value);
    }
    return bytes;
  }

  public static int bytesOf(@Nullable Object value) {
    if (value instanceof PostgreSqlArray array) {
      return array.bytes();
    }
    return value instanceof byte[] binary
        ? binary.length
        : value instanceof String string ? string.length() : 0;
  }

  public <T> List<T> query(SqlConnection db, RowMapper<T> mapper) {
    return db.handle().createQuery(text.toString()).addCustomizer(this).map(mapper).list();
  }

  @Override
  public void beforeExecution(PreparedStatement statement, StatementContext context)
      throws SQLException {
    bind(statement);
  }

  private void bind(PreparedStatement statement) throws SQLException {
    for (int i = 0; i < arguments.size(); i++) {
      bind(statement, i + 1, arguments.get(i));
    }
  }

  public static void bind(PreparedStatement statement, int index, @Nullable Object argument)
      throws SQLException {
    if (argument instanceof byte[] bytes) {
      // After setBytes, MySQL would convert a server-side parameter from the connection's character
      // set if its column is text.
      statement.setObject(index, bytes, Types.LONGVARBINARY);
    } else if (argument instanceof String string) {
      statement.setString(index, string);
    } else if (argument instanceof Long number) {
      statement.setLong(index, number);
    } else if (argument instanceof BigDecimal amount) {
      statement.setBigDecimal(index, amount);
    } else if (argument instanceof Literal literal) {
      statement.setObject(index, literal.value);
    } else if (argument instanceof PostgreSqlArray array) {
      array.bind(statement, index);
    } else if (argument == null) {
      statement.setNull(index, Types.VARCHAR);
    } else {
      statement.setObject(index, argument);
    }
  }
}
