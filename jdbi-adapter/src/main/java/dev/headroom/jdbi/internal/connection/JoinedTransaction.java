package dev.headroom.jdbi.internal.connection;

import dev.headroom.jdbi.internal.dialect.Dialect;
import dev.headroom.jdbi.internal.sql.SqlTransaction;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.StoreWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** One joined call's statements. Its commit keeps them in the caller's transaction. */
class JoinedTransaction extends SqlTransaction {
  private final CallersTransaction caller;
  private boolean undoesItself;

  JoinedTransaction(CallersTransaction caller, Dialect dialect, Duration lockWait) {
    super(caller.db, dialect, lockWait, caller::fail);
    this.caller = caller;
  }

  @Override
  protected void beforeWrite() {
    if (!undoesItself) {
      caller.beforeWrite();
    }
  }

  /** With one row to replace, what went wrong is known and can be put back without a savepoint. */
  @Override
  public boolean closeHold(
      LedgerRow.OfRequest expected,
      LedgerRow.OfRequest closed,
      List<HoldRow> holds,
      List<HoldRow> closedHolds,
      BooleanSupplier inTime) {
    if (holds.size() > 1) {
      caller.beforeWrite();
    }
    if (!replaceLedger(expected, closed)) {
      return false;
    }
    caller.wrote(true);
    undoesItself = true;
    if (inTime.getAsBoolean() && replace(holds, closedHolds)) {
      return true;
    }
    if (holds.size() > 1) {
      caller.undo();
    } else {
      replaceLedger(closed, expected);
    }
    caller.wrote(false);
    undoesItself = false;
    return false;
  }

  private boolean replace(List<HoldRow> holds, List<HoldRow> closed) {
    if (holds.size() == 1 && closed.size() == 1) {
      return replaceHold(holds.get(0), closed.get(0));
    }
    if (!holds.isEmpty() && !deleteHolds(holds)) {
      return false;
    }
    if (!closed.isEmpty()) {
      insertHolds(closed);
    }
    return true;
  }

  @Override
  public void runWriters(
      Map<StoreWriter<?>, List<StoreWriter.Decided>> calls, Duration limit, boolean undoable) {
    calls.forEach(caller::runWriter);
  }

  @Override
  public void commit() {
    caller.keep();
  }

  @Override
  public void close() {
    caller.close();
  }
}
