package dev.headroom.spring;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;

/**
 * Merges the inserts of a batch's calls. It holds back the plain INSERTs of each call's last flush,
 * and reports to Hibernate that they succeeded. Later it sends one JDBC batch for each SQL text.
 *
 * <p>Each call's statements keep their order. The held rows are sent before any other statement.
 * The exception is a later call's query of other tables that takes no lock.
 *
 * <p>If the database refuses a row, all of the calls fail, and Headroom bisects them. Nothing is
 * held for a single call, so the guilty call ends with the exception that JPA reports.
 */
final class HeldInserts {
  /** The methods of a connection that can lead to SQL, besides {@code prepareStatement}. */
  static final Set<String> WAYS_TO_SQL =
      Set.of("createStatement", "prepareCall", "setSavepoint", "unwrap");

  /** Hibernate may put a comment first, and expressions among the values. */
  private static final Pattern PLAIN_INSERT =
      Pattern.compile(
          "(?is)(?:/\\*.*?\\*/\\s*)?insert into (?:[^\\s(]+\\.)?[`\"]?(\\w+)[`\"]? ?\\([^()]*\\) values"
              + " ?\\((?!.*\\b(?:select|on|returning)\\b).*\\)");

  private static final Pattern QUERY_WITHOUT_LOCK =
      Pattern.compile("(?s)select (?!.*(?:lock|\\bfor\\b|;)).*\\bfrom\\b.*");

  final Connection connection;
  private final boolean holds;
  private final List<Insert> held = new ArrayList<>();
  private @Nullable Object caller;

  /** The index of the statement that holds the current call's last row, or -1. */
  private int position = -1;

  /** Kept in case the call that triggered the send catches it: the rows are other calls'. */
  private @Nullable SQLException failure;

  HeldInserts(Connection connection, boolean holds) {
    this.connection = connection;
    this.holds = holds;
  }

  /** Begins the next call's work; or, given null, a writer, which uses the connection directly. */
  void nextRun(@Nullable Object next) throws SQLException {
    if (next == null) {
      send();
    } else if (!next.equals(caller)) {
      position = -1;
    }
    caller = next;
  }

  /** Returns a statement whose rows are held, or null if this one must run at once. */
  @Nullable PreparedStatement hold(String sql) throws SQLException {
    if (!holds || caller == null) {
      return null;
    }
    for (int i = Math.max(0, position); i < held.size(); i++) {
      if (held.get(i).sql.equals(sql)) {
        position = i;
        return held.get(i).proxy;
      }
    }
    Matcher insert = PLAIN_INSERT.matcher(sql);
    if (!insert.matches()) {
      return null;
    }
    position = held.size();
    held.add(new Insert(sql, lowerCase(insert.group(1)), connection.prepareStatement(sql)));
    return held.get(position).proxy;
  }

  void sendBefore(String sql) throws SQLException {
    if (!held.isEmpty()) {
      String text = lowerCase(sql);
      if (position >= 0
          || !QUERY_WITHOUT_LOCK.matcher(text).matches()
          || held.stream().anyMatch(insert -> text.contains(insert.table))) {
        send();
      }
    }
  }

  void send() throws SQLException {
    try {
      for (int i = 0; i < held.size() && failure == null; i++) {
        try (PreparedStatement statement = held.get(i).statement) {
          statement.executeBatch();
        }
      }
    } catch (SQLException e) {
      failure = e;
    }
    held.clear();
    position = -1;
    if (failure != null) {
      throw failure;
    }
  }

  private static String lowerCase(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  /** One prepared statement, which the sessions of all calls share. */
  private static final class Insert implements InvocationHandler {
    final String sql;
    final String table;
    final PreparedStatement statement;
    final PreparedStatement proxy =
        (PreparedStatement)
            Proxy.newProxyInstance(
                Insert.class.getClassLoader(), new Class<?>[] {PreparedStatement.class}, this);

    private int unanswered;

    Insert(String sql, String table, PreparedStatement statement) {
      this.sql = sql;
      this.table = table;
      this.statement = statement;
    }

    @Override
    public @Nullable Object invoke(Object self, Method method, Object @Nullable [] arguments)
        throws Throwable {
      switch (method.getName()) {
        case "addBatch" -> {
          statement.addBatch();
          unanswered++;
          return null;
        }
        case "executeBatch" -> {
          int[] counts = new int[unanswered];
          Arrays.fill(counts, 1);
          unanswered = 0;
          return counts;
        }
        case "executeUpdate" -> {
          statement.addBatch();
          return 1;
        }
        case "clearBatch", "close" -> {
          return null;
        }
        case "equals" -> {
          return arguments != null && self == arguments[0];
        }
        default -> {
          return AopUtils.invokeJoinpointUsingReflection(statement, method, arguments);
        }
      }
    }
  }
}
