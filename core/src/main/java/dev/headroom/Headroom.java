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
 * Exact counters for stock and limits. Safe for any number of threads; share one instance.
 *
 * <p>Reads take no lock. Joined to a transaction, they see what that transaction sees. A read that
 * fails throws {@link NotAppliedException}.
 */
@CheckReturnValue
public interface Headroom extends Writes<Outcome> {
  /** Returns the real engine on an empty store in memory, for unit tests. It runs no sweeper. */
  static StoreHeadroom inMemory() {
    return inMemory(Clock.systemUTC());
  }

  /** As {@link #inMemory()}, with your clock for windows and deadlines. */
  static StoreHeadroom inMemory(Clock clock) {
    return StoreHeadroom.builder(new MemoryStore()).clock(clock).sweeper(false).build();
  }

  /** Returns where a counter stands now. Holds past their deadline count as available. */
  default Balance balance(Counter counter) {
    return requireNonNull(balances(List.of(requireNonNull(counter, "counter"))).get(counter));
  }

  /**
   * Returns the balance of the calendar window that contains the instant or, of a counter without
   * windows, the balance as it was then.
   *
   * @throws IllegalArgumentException for a rolling window, and for a time whose history retention
   *     has removed
   */
  Balance balance(Counter counter, Instant inWindow);

  /** Returns the balances of up to 5,000 counters from one query, in the order given. */
  Map<Counter, Balance> balances(Collection<Counter> counters);

  /** Returns a counter's balance with its held and on-hand amounts. */
  default StockLevel level(Counter counter) {
    return requireNonNull(levels(List.of(requireNonNull(counter, "counter"))).get(counter));
  }

  /** Returns the levels of up to 5,000 counters from one query, in the order given. */
  Map<Counter, StockLevel> levels(Collection<Counter> counters);

  /**
   * Returns the level as it was then, for a count that was taken earlier. A time to come stands for
   * now.
   *
   * @throws IllegalArgumentException for a rolling window, and for a time whose history retention
   *     has removed
   */
  default StockLevel level(Counter counter, Instant asOf) {
    return requireNonNull(levels(List.of(requireNonNull(counter, "counter")), asOf).get(counter));
  }

  /** As {@link #level(Counter, Instant)} for up to 5,000 counters, in the order given. */
  Map<Counter, StockLevel> levels(Collection<Counter> counters, Instant asOf);

  /** Returns the open lots of an item, in the order in which they are spent. */
  List<Lot> lots(Counter counter);

  /**
   * Returns the sales and holds that have units of a named lot now, in the order of their ids. Each
   * call reads the ids of all that ever had some, so ask for many at once.
   *
   * @param afterRequestId "" to start, then the id of the last claim read
   * @param max 1 to 10,000; fewer come back only at the end
   */
  List<Claim> claims(Counter lot, String afterRequestId, int max);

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
   * Returns the changes of a counter, oldest first.
   *
   * @param counter without a calendar window, or from {@link Counter#at}; any other is read through
   *     {@link #history(Counter, Instant, long, int)}
   * @param after 0 to start, then the {@link HistoryEntry#cursor() cursor} of the last entry read
   * @param max 1 to 10,000; fewer entries come back only at the end
   * @throws CursorExpiredException if the cursor is ahead of the history, as after a restore
   */
  List<HistoryEntry> history(Counter counter, long after, int max);

  /** As {@link #history(Counter, long, int)}, for the window that contains the given instant. */
  List<HistoryEntry> history(Counter counter, Instant inWindow, long after, int max);

  /**
   * Returns the changes of a counter, the newest first. Its cost does not grow with the counter's
   * age.
   *
   * @param counter of a limit with calendar windows, the present one unless it is from {@link
   *     Counter#at}
   * @param after 0 to start, then the {@link HistoryEntry#cursor() cursor} of the last entry read
   * @param max 1 to 10,000; fewer entries come back only at the end
   */
  List<HistoryEntry> recentHistory(Counter counter, long after, int max);

  /**
   * Returns this tenant's next committed changes, each once and in each counter's order, however
   * late its transaction committed. Even on a joined view it runs on Headroom's own connections,
   * where it gives new changes their cursors.
   *
   * @param after "" to start at the oldest that is kept, then the {@link Change#cursor() cursor} of
   *     the last change read
   * @param max 1 to 10,000. A page also ends once it has 50,000 movements, and only an empty one
   *     says that there is no more for now
   * @throws CursorExpiredException if changes after the cursor are removed or damaged, or the
   *     cursor is ahead of the feed
   */
  List<Change> changes(String after, int max);

  /**
   * Returns the cursor after every change that has been committed so far, for a reader of {@link
   * #changes} that wants only later ones.
   */
  String latestCursor();

  /**
   * Hands this tenant's changes to the handler, in order and at least once, on a thread of its own.
   * Headroom stores the cursor under the name. Of all nodes that follow a name, one runs at a time,
   * and another takes over within seconds. A handler that throws gets the same changes again after
   * a pause. In Spring it runs in one transaction with the cursor, so what it writes to the same
   * database happens exactly once.
   *
   * @param name 1 to 255 UTF-8 bytes; it becomes a tag of the metric of the follower's lag
   * @param startAfter "" for the oldest change that is kept, or a cursor such as {@link
   *     #latestCursor()}. It counts only the first time that the name is followed
   * @param handler gets 1 to 1,000 changes at a time. It is interrupted if its node cannot reach
   *     the database for so long that another may take over
   * @return stops this node's follower, after the changes at hand. Closing Headroom does so too
   */
  @CanIgnoreReturnValue
  AutoCloseable follow(String name, String startAfter, Consumer<List<Change>> handler);

  /**
   * Returns a counter's open holds, the first to expire first.
   *
   * @param after "" to start, then the {@link OpenHold#cursor() cursor} of the last hold read
   * @param max 1 to 10,000; fewer come back only at the end
   */
  List<OpenHold> openHolds(Counter counter, String after, int max);

  /**
   * Returns the recorded requests for which a counter had too little room in any window, the newest
   * first.
   *
   * @param after "" to start, then the {@link Rejection#cursor() cursor} of the last one read
   * @param max 1 to 10,000; fewer come back only at the end
   */
  List<Rejection> rejections(Counter counter, String after, int max);

  /**
   * Returns the levels of a stock's items, or of the keys that have used a limit in its present
   * window, in a fixed order.
   *
   * @param afterKey "" to start, then the key of the last counter read
   * @param max 1 to 10,000; fewer come back only at the end
   */
  default List<StockLevel> list(CounterFamily family, String afterKey, int max) {
    return listAtOrBelow(family, Amounts.UNBOUNDED, afterKey, max);
  }

  /**
   * As {@link #list}, for the counters that have at most so much available. It reads past all
   * others.
   */
  List<StockLevel> listAtOrBelow(
      CounterFamily family, BigDecimal available, String afterKey, int max);

  /**
   * As {@link #list}, for the counters that have at most so much available. It reads past all
   * others.
   */
  default List<StockLevel> listAtOrBelow(
      CounterFamily family, long available, String afterKey, int max) {
    return listAtOrBelow(family, BigDecimal.valueOf(available), afterKey, max);
  }

  /**
   * Finds stored counters of any stock or limit, each once whatever its windows. They work in every
   * call, as those from {@link #request} do. One call makes about 200 queries at most.
   *
   * @param name of the stock or the limit; "" for any
   * @param keyPrefix how their keys begin; "" for any
   * @param after "" to start, then the {@link FoundCounters#next() next} of the last result
   * @param max 1 to 10,000
   */
  FoundCounters search(String name, String keyPrefix, String after, int max);

  /** Returns the stored counters with just this name and key: one for each kind of window. */
  List<Counter> counters(String name, String key);

  /**
   * Erases a counter in every window: its balance, holds, history and rejections, its lines in
   * requests and in the feed, and the notes of those requests. Their ids stay, so that a repeat is
   * still not applied twice. It reads all of the tenant's requests, in bounded chunks, and is safe
   * to run again.
   *
   * @return how many rows it deleted or changed
   * @throws IllegalStateException on a view that is joined to a transaction
   */
  @CanIgnoreReturnValue
  default long forget(Counter counter) {
    return forget(List.of(requireNonNull(counter, "counter")));
  }

  /**
   * As {@link #forget(Counter)} for up to 5,000 counters, with one read of the requests for all.
   */
  @CanIgnoreReturnValue
  long forget(Collection<Counter> counters);

  /**
   * Recounts any number of items, 1,000 to a request, as {@link #recount(String, List)} does. If it
   * throws, the chunks that {@code progress} was told of stand. Run it again with the same id and
   * the same counts in the same order: those chunks are not applied again.
   *
   * @param bulkId up to 230 UTF-8 bytes; the chunks' request ids are made from it
   * @param counts one for each item; read once, a chunk at a time
   * @param stale told of each item that is left as it was, because its level is {@link
   *     Reason#STALE_LEVEL stale}
   * @param progress told the number of items done after each chunk
   * @return the number of items that were set
   * @throws IllegalArgumentException at an item that is listed twice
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
   * Applies a snapshot of any size that was taken at an earlier time: {@link #recountAll(String,
   * Iterable, Consumer, LongConsumer)} from the levels as they were then. Sales and deliveries
   * since then survive.
   *
   * @param stale told of each item that is left as it was, because its level is {@link
   *     Reason#STALE_LEVEL stale}
   * @return the number of items that were set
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
   * Gives any number of new items their first stock: {@link #recountAll} from empty levels.
   *
   * @param hadStock told of each item that is left as it was, because it has had stock before
   * @return the number of items that were set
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
                        new StockLevel(line.counter(), empty, BigDecimal.ZERO, 0)
                            .counted(line.amount()))
                .iterator(),
        requireNonNull(hadStock, "hadStock"),
        progress);
  }

  /**
   * Returns a view whose writes are stored with this text, of up to 1,000 UTF-8 bytes. It comes
   * back in look-ups and history, and is no part of what makes a repeat the same.
   */
  default Headroom note(String note) {
    return DecoratingView.note(this, note);
  }

  /**
   * Returns a view whose writes run the work when they are newly applied, in a Spring transaction
   * on their connection. What the work writes commits if and only if its request does. If it
   * throws, the call throws {@link NotAppliedException}.
   *
   * <p>The work may run on another thread, more than once, and for nothing. So make and load
   * entities inside it, and leave other effects to an after-commit listener. In memory it runs
   * once.
   *
   * @throws IllegalStateException on a database without Spring; use a {@code BatchWriter} there
   */
  default Headroom with(Runnable work) {
    return with(work, Work.NOTHING);
  }

  /** As {@link #with(Runnable)}, with other work that commits with a new rejection. */
  Headroom with(Runnable work, Consumer<Outcome.Rejected> ifRejected);

  /**
   * Returns a view whose writes hand the value to the writer, which adds your own rows to their
   * transaction. On SQL the writer is a {@code dev.headroom.jdbi.BatchWriter}.
   */
  default <T> Headroom with(StoreWriter<T> writer, T value) {
    return DecoratingView.with(this, writer, value);
  }

  /**
   * Returns the view that commits on its own even inside a transaction, on Headroom's own
   * connections. A later rollback does not undo its writes.
   */
  Headroom onItsOwn();

  /** Returns a view with its own counters and ids. */
  Headroom tenant(String tenant);

  /**
   * Returns the writes as futures.
   *
   * @throws IllegalStateException on a view that is joined to a transaction
   */
  AsyncHeadroom async();

  /** Returns sweeping, retention and reconciliation, for all tenants. */
  Maintenance maintenance();
}
