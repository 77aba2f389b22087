package dev.headroom;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.CheckReturnValue;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.Work;
import dev.headroom.internal.engine.BulkRecount;
import dev.headroom.internal.engine.DecoratingView;
import dev.headroom.internal.engine.PastCounts;
import dev.headroom.internal.memory.MemoryStore;
import dev.headroom.spi.StoreWriter;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.StreamSupport;

/**
 * Exact counters for stock and limits. It is safe for any number of threads, so share one instance.
 * The writes are in {@link Writes}. A call runs <i>on its own</i>, in a transaction that Headroom
 * commits, or is <i>joined</i> to a transaction of yours.
 *
 * <p><b>Reads</b> take no lock, with one exception. On MySQL and MariaDB, if your transaction has
 * written a counter, a joined read of that counter locks the holds that it reads. A joined read
 * sees what its transaction sees. A read that fails throws {@link NotAppliedException}.
 *
 * <p><b>Listings</b> all page in the same way. The last two arguments are {@code after}, where to
 * continue, and {@code max}, which is 1 to 10,000. Start with "", or with 0 in a history, and then
 * pass the {@code cursor()} of the last element read. A page with fewer than {@code max} elements
 * is the last, except in {@link #changes}.
 *
 * <p><b>Views</b>, such as those from {@link #tenant}, {@link #note} and {@code with}, are cheap to
 * make and can be chained. They share the instance's threads and connections.
 */
@CheckReturnValue
public interface Headroom extends Writes<Outcome> {
  /**
   * Returns an empty Headroom in memory, for unit tests. It follows the same rules as one on a
   * database, but does not sweep in the background.
   */
  static StoreHeadroom inMemory() {
    return inMemory(Clock.systemUTC());
  }

  /** As {@link #inMemory()}, with your clock for windows and deadlines. */
  static StoreHeadroom inMemory(Clock clock) {
    return StoreHeadroom.builder(new MemoryStore()).clock(clock).sweeper(false).build();
  }

  /** Returns a counter's balance now. What expired holds had taken counts as available. */
  default Balance balance(Counter counter) {
    return requireNonNull(balances(List.of(requireNonNull(counter, "counter"))).get(counter));
  }

  /**
   * Returns the balance for another time. For a limit with calendar windows, the instant chooses
   * the window, and the result is that window's balance now. For stock, and for a limit without
   * windows, it is the balance as it was at the instant.
   *
   * @throws IllegalArgumentException for a rolling or a refilling limit, and for a time whose
   *     history retention has removed
   */
  Balance balance(Counter counter, Instant inWindow);

  /** Returns the balances of up to 5,000 counters from one query, in the order given. */
  Map<Counter, Balance> balances(Collection<Counter> counters);

  /** Returns a counter's balance now, together with what is held and what is on hand. */
  default StockLevel level(Counter counter) {
    return requireNonNull(levels(List.of(requireNonNull(counter, "counter"))).get(counter));
  }

  /** Returns the levels of up to 5,000 counters from one query, in the order given. */
  Map<Counter, StockLevel> levels(Collection<Counter> counters);

  /**
   * Returns the level as it was at an earlier time, so that you can apply a count that was taken
   * then. For a time in the future, it returns the level now.
   *
   * @throws IllegalArgumentException for a rolling or a refilling limit, and for a time whose
   *     history retention has removed
   */
  default StockLevel level(Counter counter, Instant asOf) {
    return requireNonNull(levels(List.of(requireNonNull(counter, "counter")), asOf).get(counter));
  }

  /** As {@link #level(Counter, Instant)} for up to 5,000 counters, in the order given. */
  Map<Counter, StockLevel> levels(Collection<Counter> counters, Instant asOf);

  /** Returns an item's lots that have free units, in spending order: the soonest deadline first. */
  List<Lot> lots(Counter counter);

  /**
   * Lists the sales and holds that have units of a named lot now, in the order of their ids, as for
   * a recall. Each call reads the ids of all requests that ever had units of the lot, so ask for
   * large pages.
   *
   * @param after "" to start, then the {@link Claim#cursor() cursor} of the last claim read
   * @param max 1 to 10,000
   */
  List<Claim> claims(Counter lot, String after, int max);

  /**
   * Returns the counters that would be short if the lines were deducted now; empty if all fit. It
   * takes nothing, so a deduction a moment later may get another answer.
   */
  List<Shortfall> check(List<? extends Demand> lines);

  /** Checks one line, as {@link #check(List)} does. */
  default List<Shortfall> check(Demand line) {
    return check(List.of(requireNonNull(line, "line")));
  }

  /** Looks up a request by its id. */
  Optional<RequestRecord> request(String requestId);

  /**
   * Lists a counter's history, the oldest entry first.
   *
   * @param counter if its limit has calendar windows, name one with {@link Counter#at}, or use
   *     {@link #history(Counter, Instant, long, int)}
   * @param after 0 to start, then the {@link HistoryEntry#cursor() cursor} of the last entry read
   * @param max 1 to 10,000
   * @throws CursorExpiredException if the cursor is ahead of the history, as it can be after the
   *     database was restored from a backup
   */
  List<HistoryEntry> history(Counter counter, long after, int max);

  /** As {@link #history(Counter, long, int)}, for the window that contains the given instant. */
  List<HistoryEntry> history(Counter counter, Instant inWindow, long after, int max);

  /**
   * Lists a counter's history, the newest entry first. It is as quick on an old counter as on a new
   * one.
   *
   * @param counter if its limit has calendar windows, the present window is read, unless {@link
   *     Counter#at} names one. Each window has its own cursors, so name the window if you read more
   *     than one page
   * @param after 0 to start, then the {@link HistoryEntry#cursor() cursor} of the last entry read
   * @param max 1 to 10,000
   */
  List<HistoryEntry> recentHistory(Counter counter, long after, int max);

  /**
   * Lists this tenant's committed changes. Each comes once, however late its transaction committed,
   * and the changes of one counter come in the order in which they were made.
   *
   * <p>This method writes, because it gives new changes their cursors. So it runs on Headroom's own
   * connections, even on a joined view.
   *
   * @param after "" to start at the oldest change that is kept, then the {@link Change#cursor()
   *     cursor} of the last change read
   * @param max 1 to 10,000. A page also ends once it has 50,000 movements, so only an empty page
   *     means that there are no more changes for now
   * @throws CursorExpiredException if changes after the cursor were removed or are damaged, or if
   *     the cursor is ahead of the feed
   */
  List<Change> changes(String after, int max);

  /**
   * Returns the cursor at the present end of the feed. A reader that starts from it gets only the
   * changes that commit later.
   */
  String latestCursor();

  /**
   * Starts a follower: a thread that passes this tenant's changes to the handler, in order and at
   * least once. Headroom stores the follower's cursor under its name.
   *
   * <p>If several instances follow under one name, one of them runs the handler at a time. When
   * that one stops, another takes over within seconds. A handler that throws gets the same changes
   * again after a pause.
   *
   * <p>In Spring, the handler runs in the transaction that stores the cursor, so what it writes to
   * the same database happens exactly once.
   *
   * @param name 1 to 255 UTF-8 bytes. It also becomes a tag of the follower's lag metric
   * @param startAfter where to start if no cursor is stored under the name yet: "" for the oldest
   *     change that is kept, or a cursor such as {@link #latestCursor()}
   * @param handler gets 1 to 1,000 changes at a time. It is interrupted if this instance loses the
   *     database for so long that another may take over
   * @return a handle whose {@code close} stops the follower on this instance, once the handler has
   *     finished its current changes. Closing Headroom does that too
   */
  @CanIgnoreReturnValue
  AutoCloseable follow(String name, String startAfter, Consumer<List<Change>> handler);

  /**
   * Lists a counter's open holds, the soonest deadline first.
   *
   * @param after "" to start, then the {@link OpenHold#cursor() cursor} of the last hold read
   * @param max 1 to 10,000
   */
  List<OpenHold> openHolds(Counter counter, String after, int max);

  /**
   * Lists the requests that were rejected because this counter had too little, the newest first. It
   * covers all of the counter's windows.
   *
   * @param after "" to start, then the {@link Rejection#cursor() cursor} of the last rejection read
   * @param max 1 to 10,000
   */
  List<Rejection> rejections(Counter counter, String after, int max);

  /**
   * Lists the levels of a stock's items, or of the keys that have used a limit in its present
   * window. The order is always the same.
   *
   * @param after "" to start, then the {@link StockLevel#cursor() cursor} of the last level read
   * @param max 1 to 10,000
   */
  default List<StockLevel> list(CounterFamily family, String after, int max) {
    return listAtOrBelow(family, Amounts.UNBOUNDED, after, max);
  }

  /**
   * As {@link #list}, but only the counters that have at most {@code available} available. It still
   * reads the others, so its cost grows with the number of counters that it skips.
   */
  List<StockLevel> listAtOrBelow(CounterFamily family, BigDecimal available, String after, int max);

  /**
   * As {@link #list}, but only the counters that have at most {@code available} available. It still
   * reads the others, so its cost grows with the number of counters that it skips.
   */
  default List<StockLevel> listAtOrBelow(
      CounterFamily family, long available, String after, int max) {
    return listAtOrBelow(family, BigDecimal.valueOf(available), after, max);
  }

  /**
   * Lists stored counters by name and by the start of their key, for when you do not have their
   * {@link Stock} or {@link Limit}. A counter with calendar windows is listed once. The order is
   * always the same.
   *
   * <p>With a prefix and no name, it may make a query or two for each name that is stored.
   *
   * @param name the name of the stock or the limit; "" for any
   * @param keyPrefix how the keys begin; "" for any
   * @param after "" to start, then the {@link FoundCounter#cursor() cursor} of the last counter
   *     read
   * @param max 1 to 10,000
   */
  List<FoundCounter> search(String name, String keyPrefix, String after, int max);

  /**
   * Returns the stored counters that have exactly this name and key. There can be several, such as
   * a daily and a monthly limit.
   */
  List<Counter> counters(String name, String key);

  /**
   * Erases a counter in all of its windows: its balance, holds, history and rejections, its lines
   * in requests and in the feed, and the notes of those requests. The requests' ids stay, so that a
   * repeat is still not applied twice.
   *
   * <p>It reads all of the tenant's requests, a chunk at a time. It is safe to run again.
   *
   * @return how many rows it deleted or changed
   * @throws IllegalStateException on a joined view, and on one from {@code with}
   */
  @CanIgnoreReturnValue
  default long forget(Counter counter) {
    return forget(List.of(requireNonNull(counter, "counter")));
  }

  /**
   * As {@link #forget(Counter)}, for up to 5,000 counters. It reads the tenant's requests only
   * once.
   */
  @CanIgnoreReturnValue
  long forget(Collection<Counter> counters);

  /**
   * Applies any number of counts. It sends them in chunks of 1,000, each as one {@link
   * #recount(String, List) recount}.
   *
   * <p>If it throws, the chunks that were reported to {@code progress} remain applied. Run it again
   * with the same id and the same counts in the same order, and it skips those chunks.
   *
   * <p>On a view from {@code with}, the writer or the work runs for each chunk.
   *
   * @param bulkId up to 230 UTF-8 bytes; the chunks' request ids are made from it
   * @param counts one for each item. They are iterated once, a chunk at a time
   * @param stale called with each item that is skipped because its level is {@linkplain
   *     Reason#STALE_LEVEL stale}
   * @param progress called after each chunk, with the number of items done so far
   * @return the number of items whose count was accepted
   * @throws IllegalArgumentException on reaching an item that is in {@code counts} for the second
   *     time
   */
  @CanIgnoreReturnValue
  default long recountAll(
      String bulkId,
      Iterable<StockLevel.Count> counts,
      Consumer<Counter> stale,
      LongConsumer progress) {
    return new BulkRecount(this, bulkId, stale).run(counts, progress);
  }

  /**
   * Applies any number of counts that were all taken at one earlier time. Sales and deliveries
   * since then are kept. It reads each item's level as of that time, and otherwise works as {@link
   * #recountAll(String, Iterable, Consumer, LongConsumer)} does.
   *
   * @param onHand what was on hand of each item at {@code asOf}
   * @param stale called with each item that is skipped because its level is {@linkplain
   *     Reason#STALE_LEVEL stale}
   * @return the number of items whose count was accepted
   */
  @CanIgnoreReturnValue
  default long recountAll(
      String bulkId,
      Iterable<Line> onHand,
      Instant asOf,
      Consumer<Counter> stale,
      LongConsumer progress) {
    return recountAll(bulkId, new PastCounts(this, asOf, onHand), stale, progress);
  }

  /**
   * Gives any number of new items their first stock. Like {@link #recountAll(String, Iterable,
   * Consumer, LongConsumer)}, it works in chunks and can be run again.
   *
   * @param hadStock called with each item that is skipped because it has had stock before
   * @return the number of items that were given their stock
   */
  @CanIgnoreReturnValue
  default long importStock(
      String bulkId, Iterable<Line> onHand, Consumer<Counter> hadStock, LongConsumer progress) {
    requireNonNull(onHand, "onHand");
    Balance empty = new Balance(BigDecimal.ZERO, BigDecimal.ZERO, Optional.empty());
    return recountAll(
        bulkId,
        () ->
            StreamSupport.stream(onHand.spliterator(), false)
                .map(line -> requireNonNull(line, "onHand must not contain null"))
                .map(
                    line ->
                        new StockLevel(line.counter(), empty, BigDecimal.ZERO)
                            .counted(line.amount()))
                .iterator(),
        requireNonNull(hadStock, "hadStock"),
        progress);
  }

  /**
   * Returns a view whose writes are stored with this text, of up to 1,000 UTF-8 bytes. The note
   * comes back in look-ups, the history and the feed. A request that is sent again with another
   * note still counts as a repeat.
   */
  default Headroom note(String note) {
    return DecoratingView.note(this, note);
  }

  /**
   * Returns a view whose writes commit your work together with their request. The work runs in a
   * Spring transaction on the request's connection. What it writes commits if and only if the
   * request is newly applied, so a repeat writes nothing. If the work throws, the call throws
   * {@link NotAppliedException}.
   *
   * <p>The work may run on another thread, and more than once. It may also run for a request that
   * is then not applied, in which case its writes are rolled back. So create and load entities
   * inside it, and leave effects outside the database to an after-commit listener. {@link
   * #inMemory()} runs the work once.
   *
   * @throws IllegalStateException if Headroom runs on a database without Spring; use a {@code
   *     BatchWriter} there
   */
  default Headroom with(Runnable work) {
    return with(work, Work.NOTHING);
  }

  /**
   * As {@link #with(Runnable)}. If the request is rejected and is not a repeat, {@code ifRejected}
   * runs in place of the work, and what it writes commits with the rejection.
   */
  Headroom with(Runnable work, Consumer<Outcome.Rejected> ifRejected);

  /**
   * Returns a view whose writes pass the value to the writer, which adds your own rows to their
   * transaction. On a SQL database, the writer must be a {@code dev.headroom.jdbi.BatchWriter}.
   */
  default <T> Headroom with(StoreWriter<T> writer, T value) {
    return DecoratingView.with(this, writer, value);
  }

  /**
   * Returns a view that never joins your transaction: its calls commit on Headroom's own
   * connections. If your transaction rolls back later, those writes remain.
   */
  Headroom onItsOwn();

  /**
   * Returns the view of one tenant, which has its own counters and request ids. The name is 1 to
   * 255 UTF-8 bytes.
   */
  Headroom tenant(String tenant);

  /**
   * Returns the same writes, with futures as their results.
   *
   * @throws IllegalStateException on a joined view
   */
  AsyncHeadroom async();

  /** Returns the methods that sweep, purge, reconcile and repair, for all tenants. */
  Maintenance maintenance();
}
