package dev.headroom.contract;

import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.SqlFixture;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Adds callers' connections, and a table of the caller's own, to a topic. */
abstract class SqlTopic extends Topic {
  final SqlFixture fixture;
  JdbiHeadroom jdbi;

  private final List<Connection> connections = new ArrayList<>();

  SqlTopic(SqlFixture fixture) {
    super(Way.onItsOwn(fixture));
    this.fixture = fixture;
  }

  @BeforeEach
  final void stockTheShop() {
    jdbi = (JdbiHeadroom) headroom;
    fixture.jdbi().useHandle(handle -> handle.execute("DELETE FROM shop_order WHERE id >= 0"));
    receive(SHOES.line(10), SOCKS.line(10));
  }

  @AfterEach
  final void closeConnections() throws SQLException {
    for (Connection connection : connections) {
      connection.close();
    }
  }

  /** Returns a caller's connection with autocommit off, which is closed after the test. */
  final Connection begin() throws SQLException {
    Connection connection = fixture.connect();
    connections.add(connection);
    return connection;
  }

  static void insertOrder(Connection connection, int id) throws SQLException {
    execute(connection, "INSERT INTO shop_order (id) VALUES (" + id + ")");
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Returns the caller's rows that are committed. */
  final List<Integer> orders() {
    String query = "SELECT id FROM shop_order ORDER BY id";
    return fixture.jdbi().withHandle(h -> h.createQuery(query).mapTo(Integer.class).list());
  }

  final boolean isInnoDb() {
    return fixture.url().matches("jdbc:(mysql|mariadb):.*");
  }

  /** Returns an object whose every method goes through the handler. */
  static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  static Object forward(Object target, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
