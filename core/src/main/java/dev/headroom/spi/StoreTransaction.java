package dev.headroom.spi;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * A transaction, used by one thread. The engine locks the requests that a batch names, claims its
 * new ids, locks counters, and only then touches holds. Lists are never empty. Those of the locking
 * methods are sorted, and must be locked in that order. Locks last until the transaction ends.
 */
public interface StoreTransaction extends StoreReader, AutoCloseable {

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
   * As {@link #pagesIn}, for a counter that this transaction has locked, and never from an old
   * snapshot.
   */
  default List<LedgerRow.OfHistory> newestPages(LedgerRow.Range range) {
    return pagesIn(List.of(range));
  }

  /**
   * Returns a locked counter's rows of holds that were closed at this time or later, as far as an
   * old snapshot may hide them from {@link #scanHolds}. A store without such snapshots returns
   * none.
   */
  default List<HoldRow> newestClosedHolds(CounterId counter, long since) {
    return List.of();
  }

  /**
   * Returns the first deadline after the time for each of these locked counters that has one. A
   * store that cannot be sure may return an earlier time, which must still be after the given one.
   */
  Map<CounterId, Long> nextDeadlines(List<CounterId> counters, long after);

  /**
   * Applies a batch's writes. If a row is not as the set requires, it throws {@link
   * StoreException.Kind#MISSED}, and the transaction must not commit. A store may hold the writes
   * back to send them with the commit, and throw there.
   *
   * @return false, in place of that exception, if an expected counter differs and nothing has been
   *     written. The transaction can then go on
   */
  @CanIgnoreReturnValue
  boolean write(WriteSet writes);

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

  /** Applies a change that has no conditions. */
  void edit(Edit edit);

  /** Locks and overwrites a row, if it is there with exactly the body that is expected. */
  boolean replaceLedger(LedgerRow expected, LedgerRow replacement);

  /**
   * Hands callers' writers their calls, in this transaction. What a writer throws becomes the cause
   * of a {@link StoreException.Kind#OTHER}. Writers that wait too long for a lock, or outlast the
   * limit, are stopped, with {@link StoreException.Kind#LOCKED}.
   *
   * @param undoable whether the transaction must go on after either of those, without this run's
   *     rows
   */
  default void runWriters(
      Map<StoreWriter<?>, List<StoreWriter.Decided>> calls, Duration limit, boolean undoable) {
    throw new StoreException(
        StoreException.Kind.OTHER,
        "No writers",
        new UnsupportedOperationException(
            "This store runs no writers. To test one, use JdbiHeadroom on H2 in memory"));
  }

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
