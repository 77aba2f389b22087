package dev.headroom.spi;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.BooleanSupplier;

/**
 * A transaction, used by one thread. The engine locks the requests that a batch names, claims its
 * new ids, locks counters, and only then touches holds. Lists are never empty. Those of the locking
 * methods are sorted, and must be locked in that order. Locks last until the transaction ends.
 */
public interface StoreTransaction extends StoreReader, AutoCloseable {
  /**
   * Returns whether it holds its writes back until it must read or commit, to send them together.
   * Each write then reports at once that it has found all as expected. If the database finds
   * otherwise, a later method throws {@link StoreException.Kind#MISSED}, and nothing can commit.
   */
  default boolean isPipelined() {
    return false;
  }

  /** Locks counters that must stand exactly so. Only a pipelined transaction is asked to. */
  default void expectCounters(List<CounterRow> rows) {
    throw new UnsupportedOperationException();
  }

  /**
   * Locks those of the requests that exist, and returns their newest state, with bodies cut to this
   * length.
   */
  List<LedgerRow.OfRequest> lockRequests(List<RequestId> ids, int maxBody);

  /**
   * Inserts each row whose key is free, and leaves the others as they are. If another transaction
   * has inserted a key, waits to see whether it commits.
   *
   * @return true only if every row was inserted
   */
  boolean claim(List<? extends LedgerRow> rows);

  /** Inserts each counter that does not exist, and leaves the others as they are. */
  void createCounters(List<CounterRow> rows);

  /** Locks those of the counters that exist, and returns their newest state. */
  List<CounterRow> lockCounters(List<CounterId> ids);

  /**
   * As {@link #holds}, for counters that this transaction has locked, and never from an old
   * snapshot.
   */
  default List<HoldRow> newestHolds(List<CounterId> counters, long after, long upTo, int max) {
    return holds(counters, after, upTo, max);
  }

  /**
   * Returns the first deadline after the time for each of these locked counters that has one. A
   * store that cannot be sure may return an earlier time, which must still be after the given one.
   */
  Map<CounterId, Long> nextDeadlines(List<CounterId> counters, long after);

  /**
   * The conditional UPDATE. For each counter where {@code used + amount <= limit}: locks it, adds
   * the amount to {@code used} and 1 to {@code version}.
   *
   * @param details for some of them, what it also sets {@code details} to; never empty text
   * @return how many counters it changed
   */
  int take(SortedMap<CounterId, BigDecimal> amounts, Map<CounterId, String> details);

  /**
   * As {@link #take} for one counter, but only if its row is exactly as expected, and it also sets
   * {@code nextDue} and {@code details}. This saves reading the row afterwards. A store may always
   * decline.
   */
  default boolean takeFrom(CounterRow expected, BigDecimal amount, long nextDue, String details) {
    return false;
  }

  /**
   * Overwrites a request and replaces its holds with closed rows, if all of them are exactly as
   * expected and the test passes once the request is locked. Otherwise it changes nothing. A store
   * may always decline.
   */
  default boolean closeHold(
      LedgerRow.OfRequest expected,
      LedgerRow.OfRequest closed,
      List<HoldRow> holds,
      List<HoldRow> closedHolds,
      BooleanSupplier inTime) {
    return false;
  }

  /** Overwrites counters that this transaction has locked. */
  void updateCounters(List<CounterRow> rows);

  /** Inserts rows, or overwrites those that exist. Any request among them is locked or claimed. */
  void putLedger(List<? extends LedgerRow> rows);

  /** Locks and overwrites a row, if it is there with exactly the body that is expected. */
  boolean replaceLedger(LedgerRow expected, LedgerRow replacement);

  /** As {@link CounterStore#isSharded}. */
  default boolean isSharded() {
    return false;
  }

  /** Inserts rows of holds, open or closed, none of which exists. */
  void insertHolds(List<HoldRow> rows);

  /** Deletes the rows, waiting for whoever has locked one, and returns how many were there. */
  int deleteHolds(List<HoldRow> rows);

  /** Deletes the rows with these identities. */
  void deleteLedger(List<? extends LedgerRow> rows);

  /** Deletes counters that this transaction has locked. */
  void deleteCounters(List<CounterId> ids);

  /**
   * Runs a caller's writer in this transaction. What the writer throws becomes the cause of a
   * {@link StoreException.Kind#OTHER}, unless it met a lock or the transaction has ended.
   */
  default void runWriter(StoreWriter<?> writer, List<? extends StoreWriter.Decided> calls) {
    throw new StoreException(
        StoreException.Kind.OTHER,
        "No writers",
        new UnsupportedOperationException(
            "This store runs no writers. To test one, use JdbiHeadroom on H2 in memory"));
  }

  /**
   * Takes the transaction from a writer that is still running, for {@link #close} to follow. Unlike
   * every other method, it is called from another thread.
   */
  default void stopWriter() {}

  /**
   * Makes the work durable. If it throws anything but {@link StoreException.Kind#ROLLED_BACK} or
   * {@link StoreException.Kind#REFUSED}, the engine assumes that the commit may have happened.
   */
  void commit();

  /**
   * Rolls back unless {@link #commit} returned. It throws only for a caller's transaction that
   * could not be kept alive.
   */
  @Override
  void close();
}
