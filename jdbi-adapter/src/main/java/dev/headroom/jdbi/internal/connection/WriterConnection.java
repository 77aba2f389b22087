package dev.headroom.jdbi.internal.connection;

import dev.headroom.spi.StoreException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lends a transaction to one run of a caller's writer, which can neither end it nor keep it. */
final class WriterConnection implements WatchedConnection.Gate {

  private static final Logger log = LoggerFactory.getLogger(WriterConnection.class);
  private static final int CANCELS = 10;
  private static final long CANCEL_MILLIS = 100;

  private static final Set<String> FORBIDDEN =
      Set.of(
          "commit",
          "abort",
          "setAutoCommit",
          "setReadOnly",
          "setTransactionIsolation",
          "setCatalog",
          "setSchema",
          "setNetworkTimeout");

  private static final String COMMENTS = "(?is)(?:\\s++|/\\*.*?\\*/|(?:--|#)[^\\n]*+)*+";

  /**
   * The start of a statement that ends a transaction, as MySQL's DDL does except on the temporary
   * tables that Hibernate needs for some bulk updates. It guards against mistakes, not attacks.
   */
  private static final Pattern ENDS_TRANSACTION =
      Pattern.compile(
          COMMENTS
              + "(?:COMMIT|ROLLBACK(?!\\s+(?:WORK\\s+)?TO\\b)|BEGIN|START|END|ABORT|XA|USE|ALTER|RENAME"
              + "|(?:CREATE|DROP)(?!\\s+TEMPORARY\\s+TABLE\\b)"
              + "|TRUNCATE|GRANT|REVOKE|LOCK|UNLOCK|ANALYZE|OPTIMIZE|FLUSH|SET\\b.*?\\bAUTOCOMMIT)\\b");

  private static final Pattern NEEDS_FENCE =
      Pattern.compile(
          COMMENTS + "(?:\\{|(?:CALL|EXECUTE|SAVEPOINT|CREATE|DROP)\\b|[^;]*+;\\s*+\\S)");

  private static final Set<String> NEED_FENCE = Set.of("unwrap", "setSavepoint");

  /** Throws if the application's own connections would not run this text. */
  interface Guard {
    void check(String sql) throws SQLException;
  }

  private final Guard severalStatements;
  private final Database database;
  private final Connection real;
  private final WatchedConnection watched;

  /** Held for each use of the connection, so that another thread can wait for the last. */
  private final Lock inUse = new ReentrantLock();

  private final List<Statement> opened = new ArrayList<>();

  private volatile boolean over;
  private volatile @Nullable Statement executing;
  private @Nullable SQLException refusal;
  private @Nullable SQLException lastError;

  /**
   * A procedure, a second statement in a string, or the driver's own interface may end the
   * transaction out of sight. This savepoint is set before the first of them, and tells afterwards.
   * It also precedes the writer's own savepoints, since a return to one drops all later ones.
   */
  private @Nullable Savepoint fence;

  private boolean fenced;
  private boolean unwrapped;

  WriterConnection(Database database, Connection connection, Guard severalStatements) {
    this.severalStatements = severalStatements;
    this.database = database;
    this.real = connection;
    this.watched = new WatchedConnection(database, connection, this);
  }

  Connection connection() {
    return watched.connection;
  }

  void requireOpen() throws SQLException {
    if (over) {
      throw new SQLException("The writer's transaction is over");
    }
  }

  /**
   * Runs the writer, and throws unless all that it did can commit.
   *
   * @param onTrouble told of an error of the connection or its transaction, for which the writer is
   *     not to blame
   */
  void run(Callable<?> writer, Function<Exception, StoreException> onTrouble) {
    Throwable thrown = null;
    try {
      writer.call();
    } catch (Throwable e) {
      thrown = e;
    }
    inUse.lock();
    try {
      if (!over) {
        over = true;
        closeStatements();
        Throwable fault = thrown != null ? thrown : refusal;
        judge(fault != null ? fault : watched.unsentRows(), onTrouble);
      }
    } finally {
      inUse.unlock();
    }
  }

  /** Connector/J sends no commit while a streaming result is open. */
  private void closeStatements() {
    for (Statement statement : opened) {
      try {
        statement.close();
      } catch (SQLException e) {
        watched.failed(e);
      }
    }
  }

  private void judge(@Nullable Throwable thrown, Function<Exception, StoreException> onTrouble) {
    SQLException loss = watched.loss();
    SQLException error = loss != null ? loss : lastError;
    boolean sound = thrown == null && loss == null;
    if (fence != null && (loss == null || database.dialect().errorsAbortTransaction())) {
      requireFence(sound, onTrouble);
    }
    if (sound) {
      return;
    }
    if (error != null && database.dialect().classify(error) != StoreException.Kind.OTHER) {
      throw onTrouble.apply(error);
    }
    throw new StoreException(
        StoreException.Kind.OTHER, "The writer failed", thrown != null ? thrown : loss);
  }

  private void requireFence(boolean keep, Function<Exception, StoreException> onTrouble) {
    Savepoint savepoint = fence;
    fence = null;
    try {
      if (keep) {
        real.releaseSavepoint(savepoint);
      } else {
        real.rollback(savepoint);
      }
    } catch (SQLException e) {
      throw database.dialect().classify(e) != StoreException.Kind.OTHER
          ? onTrouble.apply(e)
          : new StoreException(
              StoreException.Kind.ENDED,
              "A writer must not commit or roll back, even in a procedure, and this one has",
              e);
    }
  }

  /**
   * Ends the loan from another thread. Returns whether the connection is now out of the writer's
   * reach, and so can be used again.
   */
  boolean takeBack(Function<Exception, StoreException> onTrouble) {
    over = true;
    try {
      for (int i = 0; i < CANCELS; i++) {
        Statement statement = executing;
        if (statement != null) {
          statement.cancel();
        }
        if (inUse.tryLock(CANCEL_MILLIS, TimeUnit.MILLISECONDS)) {
          try {
            closeStatements();
            if (fence != null && !unwrapped) {
              requireFence(false, onTrouble);
            }
            return !unwrapped;
          } finally {
            inUse.unlock();
          }
        }
      }
    } catch (SQLException e) {
      log.debug("Could not cancel a writer's statement", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return false;
  }

  @Override
  public @Nullable Object pass(Object target, Method method, Object @Nullable [] arguments)
      throws ReflectiveOperationException, SQLException {
    String name = method.getName();
    if (method.getDeclaringClass() == Object.class) {
      return method.invoke(target, arguments);
    }
    inUse.lock();
    try {
      if (name.equals("close") && (over || target instanceof Connection)) {
        return null;
      }
      if (over && name.equals("isClosed")) {
        return true;
      }
      requireOpen();
      boolean executes = name.startsWith("execute");
      if (target instanceof Connection
          || executes
          || name.equals("addBatch")
          || name.equals("unwrap")) {
        check(name, arguments);
      }
      if (executes && target instanceof Statement statement) {
        // After a streamed result Connector/J forgets that a transaction is open, and with
        // useLocalTransactionState would send no commit. The look at the fence reminds it.
        if (statement.getFetchSize() == Integer.MIN_VALUE) {
          setFence();
        }
        executing = statement;
      }
      Object result = method.invoke(target, arguments);
      if (target instanceof Connection && result instanceof Statement statement) {
        opened.add(statement);
      }
      return result;
    } catch (InvocationTargetException e) {
      lastError = e.getCause() instanceof SQLException sql ? sql : lastError;
      throw e;
    } finally {
      if (executing != null) {
        executing = null;
      }
      inUse.unlock();
    }
  }

  /** A refusal fails the run even if the writer swallows it: its rows are not what it meant. */
  private void check(String method, Object @Nullable [] arguments) throws SQLException {
    Object first = arguments == null ? null : arguments[0];
    boolean harmless = method.equals("setAutoCommit") && Boolean.FALSE.equals(first);
    String sql = first instanceof String text && !method.startsWith("set") ? text : null;
    String what = null;
    if ((FORBIDDEN.contains(method) && !harmless) || (method.equals("rollback") && first == null)) {
      what = "call " + method + "()";
    } else if (sql != null && ENDS_TRANSACTION.matcher(sql).lookingAt()) {
      what = "run DDL, or a statement that ends a transaction";
    }
    if (what != null) {
      refusal = new SQLException("A writer must not " + what + ": the transaction is not its own");
      throw refusal;
    }
    int end = sql == null ? -1 : sql.indexOf(';');
    if (sql != null && end >= 0 && !sql.substring(end + 1).isBlank()) {
      severalStatements.check(sql);
    }
    unwrapped |= method.equals("unwrap");
    if (NEED_FENCE.contains(method) || (sql != null && NEEDS_FENCE.matcher(sql).lookingAt())) {
      setFence();
    }
  }

  private void setFence() throws SQLException {
    if (!fenced) {
      fenced = true;
      fence = connection().setSavepoint("headroom_writer");
    }
  }
}
