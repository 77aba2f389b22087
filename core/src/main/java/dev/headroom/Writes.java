package dev.headroom;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.headroom.internal.ops.Adjust;
import dev.headroom.internal.ops.Allocate;
import dev.headroom.internal.ops.Cancel;
import dev.headroom.internal.ops.Capture;
import dev.headroom.internal.ops.ChargeOp;
import dev.headroom.internal.ops.ClearLimit;
import dev.headroom.internal.ops.Confirm;
import dev.headroom.internal.ops.ConfirmOrRetake;
import dev.headroom.internal.ops.ConfirmPart;
import dev.headroom.internal.ops.Consume;
import dev.headroom.internal.ops.Deduct;
import dev.headroom.internal.ops.Extend;
import dev.headroom.internal.ops.Increase;
import dev.headroom.internal.ops.Pause;
import dev.headroom.internal.ops.Recount;
import dev.headroom.internal.ops.Refund;
import dev.headroom.internal.ops.Release;
import dev.headroom.internal.ops.Reserve;
import dev.headroom.internal.ops.Reset;
import dev.headroom.internal.ops.Restock;
import dev.headroom.internal.ops.SetDeadline;
import dev.headroom.internal.ops.SetFloor;
import dev.headroom.internal.ops.SetLimit;
import dev.headroom.internal.ops.Settle;
import dev.headroom.internal.ops.TransferOp;
import dev.headroom.internal.ops.WriteOff;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Every call that changes something.
 *
 * <p><b>Lines.</b> A request has 1 to 5,000 lines, and applies all of them or none. Lines for the
 * same counter are summed.
 *
 * <p><b>Ids</b> are 1 to 255 UTF-8 bytes. Repeating an id changes nothing and returns the first
 * verdict, even if that was a rejection. So to try a rejected request again, give it a new id.
 * Using an id for another operation or other lines throws {@link RequestConflictException}.
 *
 * <p><b>Steps</b> act on an earlier request, whose id is their {@code requestId}. Four steps can be
 * made many times on one request: {@code adjust}, {@code increase}, {@code capture} and {@code
 * refund}. These take an id of their own as the first argument.
 *
 * <p><b>Failures.</b> A call that fails throws {@link NotAppliedException} or {@link
 * OutcomeUnknownException}; a joined call may also throw {@link TransactionRolledBackException}.
 * Invalid input throws {@link IllegalArgumentException} or {@link NullPointerException} at once.
 *
 * @param <R> an {@link Outcome}, or a future of one
 */
@CheckReturnValue
public interface Writes<R> {
  /** Runs a write that a wrapper has intercepted. All the other methods call this one. */
  R submit(Write write);

  /** Takes the amounts, if every one fits. */
  default R deduct(String requestId, List<? extends Demand> lines) {
    return submit(new Deduct(requestId, lines));
  }

  /** Takes the amount, if it fits. */
  default R deduct(String requestId, Demand line) {
    return deduct(requestId, only(line));
  }

  /**
   * Records usage or a sale that has already happened. It is never rejected for lack of room, and
   * so may overdraw a counter. A draw overdraws its last source that is not paused.
   */
  default R charge(String requestId, List<? extends Demand> lines) {
    return submit(new ChargeOp(requestId, lines));
  }

  /** Records one amount, as {@link #charge(String, List)} does. */
  default R charge(String requestId, Demand line) {
    return charge(requestId, only(line));
  }

  /**
   * Takes the amounts without a request id, for rate limits and meters. It is exact and durable,
   * but no request is recorded. So it cannot be refunded, and repeating it after an {@link
   * OutcomeUnknownException} may count it twice.
   */
  default R consume(List<Line> lines) {
    return submit(new Consume(lines));
  }

  /** Takes the amount without an id, as {@link #consume(List)} does. */
  default R consume(Line line) {
    return consume(only(line));
  }

  /** Adds units to stock. A line may name its lot, with {@link Counter#lot}. */
  default R restock(String requestId, List<Line> lines) {
    return submit(new Restock(requestId, lines, null));
  }

  /** Adds units to stock. A line may name its lot, with {@link Counter#lot}. */
  default R restock(String requestId, Line line) {
    return restock(requestId, only(line));
  }

  /**
   * Adds units that expire: those still free at the deadline are gone. The lot that expires soonest
   * is spent first. A line may name its lot, with {@link Counter#lot}.
   *
   * <p>It is rejected with {@link Reason#EXPIRED} if the deadline has passed, with {@link
   * Reason#OTHER_DEADLINE} if a named lot already has another deadline, and with {@link
   * Reason#TOO_MANY} if an item would have more than 1,000 lots with free units.
   */
  default R restock(String requestId, List<Line> lines, Instant expiresAt) {
    return submit(new Restock(requestId, lines, requireNonNull(expiresAt, "expiresAt")));
  }

  /** Adds units that expire to one item, as {@link #restock(String, List, Instant)} does. */
  default R restock(String requestId, Line line, Instant expiresAt) {
    return restock(requestId, only(line), expiresAt);
  }

  /**
   * Records units as lost or broken. That does not count as a sale, and it may take safety stock.
   * It takes free units first, and then held units, starting with the newest hold. Those holds stay
   * open, and the units are owed to them. It is rejected with {@link Reason#INSUFFICIENT} if it is
   * for more than is on hand.
   */
  default R writeOff(String requestId, List<Line> lines) {
    return submit(new WriteOff(requestId, lines));
  }

  /** Writes off one line, as {@link #writeOff(String, List)} does. */
  default R writeOff(String requestId, Line line) {
    return writeOff(requestId, only(line));
  }

  /**
   * Changes the deadline of a named lot that has not expired. If the new deadline is now or has
   * passed, the lot's free units expire at once.
   */
  default R setDeadline(String requestId, Counter lot, Instant expiresAt) {
    return submit(new SetDeadline(requestId, lot, expiresAt));
  }

  /**
   * Stops the sale of an item or a named lot, or the use of a limit's counter, until {@link
   * #resume}. A deduction or a hold of it is then rejected with {@link Reason#PAUSED}. Open holds
   * can still be confirmed, and refunds, releases and restocks still work.
   *
   * @throws IllegalArgumentException for a limit with calendar windows, unless {@link Counter#at}
   *     names one
   */
  default R pause(String requestId, Counter counter) {
    return submit(new Pause(requestId, counter, Operation.PAUSE));
  }

  /**
   * Ends a {@link #pause} of exactly this counter. Resuming an item does not resume its paused
   * lots.
   */
  default R resume(String requestId, Counter counter) {
    return submit(new Pause(requestId, counter, Operation.RESUME));
  }

  /**
   * Makes up to 2,500 moves of stock, in the order given. If any move finds too few free units,
   * none is made. A transfer does not count as a sale, and lots keep their names and deadlines.
   */
  default R transfer(String requestId, List<Transfer> transfers) {
    return submit(new TransferOp(requestId, transfers));
  }

  /** Makes one move of stock, as {@link #transfer(String, List)} does. */
  default R transfer(String requestId, Line from, Counter to) {
    return transfer(requestId, List.of(new Transfer(from, to)));
  }

  /**
   * Sets the on-hand figure at which an item's sales stop. Above 0 it keeps safety stock, and below
   * 0 it allows backorders.
   */
  default R setFloor(String requestId, Counter counter, BigDecimal floor) {
    return submit(new SetFloor(requestId, counter, floor));
  }

  /**
   * Sets the on-hand figure at which an item's sales stop. Above 0 it keeps safety stock, and below
   * 0 it allows backorders.
   */
  default R setFloor(String requestId, Counter counter, long floor) {
    return setFloor(requestId, counter, BigDecimal.valueOf(floor));
  }

  /**
   * Overrides the amount of one counter of a {@link Limit}, until {@link #clearLimit} or the end of
   * its calendar window. What is used does not change.
   */
  default R setLimit(String requestId, Counter counter, BigDecimal limit) {
    return submit(new SetLimit(requestId, counter, limit));
  }

  /**
   * Overrides the amount of one counter of a {@link Limit}, until {@link #clearLimit} or the end of
   * its calendar window. What is used does not change.
   */
  default R setLimit(String requestId, Counter counter, long limit) {
    return setLimit(requestId, counter, BigDecimal.valueOf(limit));
  }

  /** Ends a {@code setLimit}, so that the counter has its usual amount again. */
  default R clearLimit(String requestId, Counter counter) {
    return submit(new ClearLimit(requestId, counter));
  }

  /**
   * Clears what a limit's counter has used in its window. Open holds stay, so {@code used} becomes
   * what is held. A later refund of usage from before the reset frees nothing.
   */
  default R reset(String requestId, Counter counter) {
    return submit(new Reset(requestId, counter));
  }

  /**
   * Corrects stock after a count. Each item changes by the difference between its count and the
   * level that was read when the counting began, so sales since then are kept. The lots end up as
   * they would have if the count had been applied at once.
   *
   * <p>It is rejected with {@link Reason#STALE_LEVEL} if a count of a later moment has been
   * applied. A count that differs from its level gets that reason too, if some of the item has
   * expired since the level was read.
   */
  default R recount(String requestId, List<StockLevel.Count> counts) {
    return submit(new Recount(requestId, counts));
  }

  /** Corrects one item, as {@link #recount(String, List)} does. */
  default R recount(String requestId, StockLevel.Count count) {
    return recount(requestId, List.of(requireNonNull(count, "count")));
  }

  /**
   * Holds the amounts, if every one fits. They count as used at once. Unless the hold is confirmed
   * first, they are given back after the {@code ttl}, which is 1 ms to 3,650 days.
   */
  default R reserve(String requestId, Duration ttl, List<? extends Demand> lines) {
    return submit(new Reserve(requestId, ttl, lines));
  }

  /** Holds one amount, as {@link #reserve(String, Duration, List)} does. */
  default R reserve(String requestId, Duration ttl, Demand line) {
    return reserve(requestId, ttl, only(line));
  }

  /**
   * Replaces the lines of an open hold. If the new lines do not fit, the hold stays as it was. If
   * the hold already has a line of a limit, that line keeps its window, even once a later window
   * has begun.
   */
  default R adjust(String changeId, String requestId, List<Line> lines) {
    return submit(new Adjust(changeId, requestId, lines));
  }

  /** Replaces the lines of an open hold by one, as {@link #adjust(String, String, List)} does. */
  default R adjust(String changeId, String requestId, Line line) {
    return adjust(changeId, requestId, only(line));
  }

  /**
   * Adds these lines to an open hold, if every one fits. If the hold already has a line of a limit,
   * that line keeps its window, even once a later window has begun.
   */
  default R increase(String changeId, String requestId, List<Line> lines) {
    return submit(new Increase(changeId, requestId, lines));
  }

  /** Adds this line to an open hold, if it fits. */
  default R increase(String changeId, String requestId, Line line) {
    return increase(changeId, requestId, only(line));
  }

  /**
   * Confirms a part of an open hold, and leaves the rest held. A hold can have any number of
   * captures. What is captured stays used if the hold is released or expires, and it can be
   * refunded or cancelled. Other steps act only on what is still held.
   */
  default R capture(String captureId, String requestId, List<Line> lines) {
    return submit(new Capture(captureId, requestId, lines));
  }

  /** Captures one line, as {@link #capture(String, String, List)} does. */
  default R capture(String captureId, String requestId, Line line) {
    return capture(captureId, requestId, only(line));
  }

  /** Moves an open hold's deadline to {@code now + ttl}, unless it is already later. */
  default R extend(String requestId, Duration ttl) {
    return submit(new Extend(requestId, ttl));
  }

  /**
   * Removes a hold's deadline, for an order that is paid but not yet shipped. Its units stay on
   * hand until you {@code capture} them, as they ship. Once all are captured, the hold is
   * confirmed. If the hold has expired, its amounts are taken again, provided that they fit.
   */
  default R allocate(String requestId) {
    return submit(new Allocate(requestId));
  }

  /**
   * Makes an open hold final: all that is held stays used. It locks no counter, unless the hold was
   * allocated or backordered.
   */
  default R confirm(String requestId) {
    return submit(new Confirm(requestId));
  }

  /**
   * Makes these amounts of an open hold final, and gives back the rest. This ends the hold.
   *
   * @throws IllegalArgumentException if a held counter is not listed; to keep none of it, list it
   *     with 0
   */
  default R confirm(String requestId, List<Line> lines) {
    return submit(new ConfirmPart(requestId, lines));
  }

  /** Confirms a part of a hold of one counter, as {@link #confirm(String, List)} does. */
  default R confirm(String requestId, Line line) {
    return confirm(requestId, only(line));
  }

  /**
   * Confirms a hold, even after its deadline, as for a late payment. If the hold has expired, its
   * amounts are taken again from the windows that it had used, provided that they fit.
   */
  default R confirmOrRetake(String requestId) {
    return submit(new ConfirmOrRetake(requestId));
  }

  /**
   * Ends a hold, open or expired, with the amounts that were really spent. They may be more than
   * was held, and may overdraw a counter.
   *
   * @throws IllegalArgumentException unless the lines list exactly the hold's counters
   */
  default R settle(String requestId, List<Line> lines) {
    return submit(new Settle(requestId, lines));
  }

  /** Settles a hold of one counter, as {@link #settle(String, List)} does. */
  default R settle(String requestId, Line line) {
    return settle(requestId, only(line));
  }

  /**
   * Gives back what a hold still holds. If the {@code reserve} has not arrived yet, the release is
   * recorded, and the {@code reserve} is rejected when it arrives.
   */
  default R release(String requestId) {
    return submit(new Release(requestId));
  }

  /**
   * Gives back a part of what a request has deducted, charged, confirmed or captured. A limit's
   * amount returns to the window that it was taken from.
   */
  default R refund(String refundId, String requestId, List<Line> lines) {
    return submit(new Refund(refundId, requestId, lines));
  }

  /**
   * Gives back a part of what a request has deducted, charged, confirmed or captured. A limit's
   * amount returns to the window that it was taken from.
   */
  default R refund(String refundId, String requestId, Line line) {
    return refund(refundId, requestId, only(line));
  }

  /**
   * Undoes a request. A deduction, a charge or a hold gives back all that it still has. A restock
   * or a transfer has its units taken out again. Such a cancel is rejected with {@link
   * Reason#INSUFFICIENT} if it would take held units, or leave less than 0 on hand. An item with a
   * negative floor may go down to that floor.
   *
   * <p>If the request has not arrived yet, the cancel is recorded, and the request is rejected when
   * it arrives.
   */
  default R cancel(String requestId) {
    return submit(new Cancel(requestId));
  }

  private static <T extends Demand> List<T> only(T line) {
    return List.of(requireNonNull(line, "line"));
  }
}
