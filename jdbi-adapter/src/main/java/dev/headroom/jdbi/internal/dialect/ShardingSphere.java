package dev.headroom.jdbi.internal.dialect;

import dev.headroom.SchemaException;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/**
 * MySQL servers behind ShardingSphere-JDBC, sharded by tenant. It would send a SET to every shard,
 * so no session is changed: the shards' pools are checked at start-up instead.
 */
final class ShardingSphere extends MySql {
  ShardingSphere(Version version) {
    super(version);
  }

  /** It reports a shard's product as its own, so only its classes tell. */
  static boolean isBehind(DatabaseMetaData database) throws SQLException {
    Object inner =
        database.isWrapperFor(DatabaseMetaData.class)
            ? database.unwrap(DatabaseMetaData.class)
            : database;
    return inner.getClass().getName().startsWith("org.apache.shardingsphere.");
  }

  @Override
  public Dialect fitTo(SqlConnection db) {
    List<String> levels;
    try {
      levels = db.server().isolationOfEachShard();
    } catch (RuntimeException e) {
      // Of a table that it has not found, ShardingSphere tells with an exception of its own.
      throw new SchemaException(
          "Could not read headroom_schema on every shard: "
              + (e.getCause() == null ? e : e.getCause()).getMessage()
              + ". If it is missing, install Headroom's schema on each shard"
              + " directly, before ShardingSphere starts, and give ShardingSphere a rule for each"
              + " table",
          e);
    }
    if (!levels.stream().allMatch("READ-COMMITTED"::equals)) {
      throw new SchemaException(
          "Give each shard's pool transactionIsolation: TRANSACTION_READ_COMMITTED. They have "
              + levels,
          null);
    }
    return this;
  }

  /** Without a table, each measurement would go to a shard at random. */
  @Override
  public String epochMicros() {
    return super.epochMicros() + " AS micros FROM headroom_schema";
  }

  @Override
  public boolean isRouted() {
    return true;
  }

  /** A statement's time limit stands in for the session's lock wait timeout. */
  @Override
  public Session takeOver(SqlConnection db, Duration idleTimeout, boolean exclusive) {
    return new Session() {
      @Override
      public void begin(Duration lockWait, Consumer<Sql> send) {
        db.limitStatementsTo((int) wholeSeconds(lockWait));
      }

      @Override
      public void restore() {}
    };
  }
}
