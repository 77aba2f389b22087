package dev.headroom.spring;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.jdbc.support.JdbcUtils;

/**
 * The connection that Spring and Hibernate see during one run. It leads to the batch's connection
 * while the run lasts. After that it borrows from the application's pool, because an after-commit
 * listener may still load a lazy association.
 */
final class RunConnection implements InvocationHandler {
  final Connection proxy =
      (Connection)
          Proxy.newProxyInstance(
              RunConnection.class.getClassLoader(), new Class<?>[] {Connection.class}, this);

  private final DataSource pool;
  private final List<Consumer<String>> beforeSql = new ArrayList<>(1);
  private @Nullable HeldInserts batch;
  private @Nullable Connection borrowed;
  private boolean inLastFlush;
  private boolean closed;

  RunConnection(HeldInserts batch, DataSource pool) {
    this.batch = batch;
    this.pool = pool;
  }

  /** The action is given the SQL, or "" where that is not known. */
  void beforeSql(Consumer<String> action) {
    beforeSql.add(action);
  }

  /** From now on inserts may be held back, since the caller's code has returned. */
  void beginLastFlush() {
    inLastFlush = true;
  }

  void leaveBatch() {
    batch = null;
  }

  void close() {
    closed = true;
    JdbcUtils.closeConnection(borrowed);
  }

  @Override
  public @Nullable Object invoke(Object self, Method method, Object @Nullable [] arguments)
      throws Throwable {
    String name = method.getName();
    Object first = arguments == null ? null : arguments[0];
    if (method.getDeclaringClass() == Object.class) {
      return name.equals("equals") ? self == first : method.invoke(this);
    }
    // Hibernate calls both when a transaction begins, and either can cost a round trip.
    if (name.equals("getAutoCommit")
        || (name.equals("setAutoCommit") && Boolean.FALSE.equals(first))) {
      return false;
    }
    // Hibernate rolls back if its flush fails. The run then fails, and Headroom undoes its rows.
    if (inLastFlush && name.equals("rollback") && first == null) {
      return null;
    }
    if (batch == null) {
      return name.equals("close")
          ? null
          : AopUtils.invokeJoinpointUsingReflection(borrowed(), method, arguments);
    }
    if (arguments != null && first instanceof String sql && name.equals("prepareStatement")) {
      announce(sql);
      PreparedStatement held = inLastFlush && arguments.length == 1 ? batch.hold(sql) : null;
      if (held != null) {
        return held;
      }
      batch.sendBefore(sql);
    } else if (HeldInserts.WAYS_TO_SQL.contains(name)) {
      announce("");
      batch.send();
    }
    Object result = AopUtils.invokeJoinpointUsingReflection(batch.connection, method, arguments);
    return name.equals("createStatement") && result instanceof Statement statement
        ? announcing(statement)
        : result;
  }

  private void announce(String sql) {
    beforeSql.forEach(action -> action.accept(sql));
  }

  /** A plain statement gets its SQL only when it is executed. */
  private Object announcing(Statement statement) {
    return Proxy.newProxyInstance(
        RunConnection.class.getClassLoader(),
        new Class<?>[] {Statement.class},
        (self, method, arguments) -> {
          String name = method.getName();
          if (arguments != null && name.equals("equals")) {
            return self == arguments[0];
          }
          if (arguments != null && (name.startsWith("execute") || name.equals("addBatch"))) {
            announce((String) arguments[0]);
          }
          return AopUtils.invokeJoinpointUsingReflection(statement, method, arguments);
        });
  }

  private Connection borrowed() throws SQLException {
    if (closed) {
      throw new SQLException("The writer's transaction is over");
    }
    if (borrowed == null) {
      borrowed = pool.getConnection();
    }
    return borrowed;
  }
}
