package dev.headroom.jdbi.internal.sql;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.jdbi.internal.dialect.Dialect;
import dev.headroom.jdbi.internal.dialect.Sql;
import dev.headroom.jdbi.internal.dialect.Table;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.WriteSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a write set, or one of its parts, into statements on a channel. */
record WriteStatements(Dialect dialect, Channel channel) {
  /** As {@link StoreTransaction#write}. */
  boolean write(WriteSet writes) {
    require(
        Chunks.each(
            writes.inserts(),
            Rows::of,
            Chunks.MAX_ROWS,
            rows -> channel.insertNew(Rows.LEDGER, rows)),
        "An id is in use");
    List<CounterRow> expected = writes.expected();
    boolean inOnePass =
        expected.size() == writes.takes().size()
            && writes.countersBefore().isEmpty()
            && channel.locksWhileTaking(expected.size());
    if (!(inOnePass
        ? take(writes.takes(), expected, true)
        : expected.isEmpty() || channel.lockExpected(expected))) {
      require(writes.inserts().isEmpty(), "A counter has changed");
      return false;
    }
    if (!inOnePass) {
      updateCounters(writes.countersBefore());
      require(take(writes.takes(), List.of(), !expected.isEmpty()), "An amount does not fit");
    }
    updateCounters(writes.countersAfter());
    require(delete(Rows.HOLDS_BY_AMOUNT, writes.holdsToDelete(), Rows::of, true), "A hold is gone");
    insert(Rows.HOLDS, writes.holdsToInsert(), Rows::of);
    if (writes.puts().stream().anyMatch(WriteStatements::mayExist)) {
      putLedger(writes.puts());
    } else {
      // An upsert costs the server more, and the counters are locked meanwhile.
      insert(Rows.LEDGER, writes.puts(), Rows::of);
    }
    delete(Rows.LEDGER, writes.deletes(), Rows::of, false);
    return true;
  }

  private static boolean mayExist(LedgerRow row) {
    return row instanceof LedgerRow.OfRequest || row.key().kind() == LedgerKey.Kind.STOCK;
  }

  private static void require(boolean asRequired, String otherwise) {
    if (!asRequired) {
      throw new StoreException(StoreException.Kind.MISSED, otherwise, null);
    }
  }

  /** The rows are either none, or one for each take. */
  private boolean take(List<WriteSet.Take> takes, List<CounterRow> rows, boolean mayMiss) {
    boolean all = true;
    for (int from = 0; from < takes.size(); from += dialect.maxKeys()) {
      int to = Math.min(takes.size(), from + dialect.maxKeys());
      Sql update = ConditionalUpdate.of(dialect, takes.subList(from, to));
      if (!rows.isEmpty()) {
        update.add(ExpectedCounters.states(rows.subList(from, to)));
      }
      all &= channel.change(update, to - from, mayMiss);
    }
    return all;
  }

  void updateCounters(List<CounterRow> rows) {
    send(rows, Rows::of, chunk -> dialect.upsert(Rows.COUNTERS, chunk));
  }

  void putLedger(List<? extends LedgerRow> rows) {
    send(rows, Rows::of, chunk -> dialect.upsert(Rows.LEDGER, chunk));
  }

  /** Returns false if the rows must all be there, and are not. */
  @CanIgnoreReturnValue
  <T> boolean delete(
      Table table, List<T> items, Function<T, @Nullable Object[]> toRow, boolean mustBeThere) {
    return Chunks.each(
        items,
        item -> table.keyOf(toRow.apply(item)),
        dialect.maxKeys(),
        keys ->
            mustBeThere
                ? channel.change(dialect.delete(table, keys), keys.size(), true)
                : sent(dialect.delete(table, keys)));
  }

  <T> void insert(Table table, List<T> items, Function<T, @Nullable Object[]> toRow) {
    Chunks.each(
        items,
        toRow,
        Chunks.MAX_ROWS,
        chunk -> {
          channel.insert(table, chunk);
          return true;
        });
  }

  private <T> void send(
      List<T> items,
      Function<T, @Nullable Object[]> toRow,
      Function<List<@Nullable Object[]>, Sql> statement) {
    Chunks.each(items, toRow, Chunks.MAX_ROWS, chunk -> sent(statement.apply(chunk)));
  }

  private boolean sent(Sql write) {
    channel.send(write);
    return true;
  }
}
