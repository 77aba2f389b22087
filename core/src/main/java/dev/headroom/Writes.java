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
 * <p>A request applies all of its lines or none; lines for the same counter are summed. It takes 1
 * to 5,000 lines. Ids are 1 to 255 UTF-8 bytes. Repeating an id changes nothing and returns the
 * first verdict, a rejection too, so a new attempt needs a new id. Using an id for another
 * operation or other lines throws {@link RequestConflictException}.
 *
 * <p>A call that fails throws {@link NotAppliedException}, {@link OutcomeUnknownException} or, when
 * joined, {@link TransactionRolledBackException}. Invalid input throws {@link
 * IllegalArgumentException} or {@link NullPointerException} at once.
 *
 * @param <R> an {@link Outcome}, or a future of one
 */
@CheckReturnValue
public interface Writes<R> {
  /** Runs a write. Every other method ends here. */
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
   * Records what has already happened. It is never refused for want of room, and so may overdraw.
   * Of a draw, the last source does.
   */
  default R charge(String requestId, List<? extends Demand> lines) {
    return submit(new ChargeOp(requestId, lines));
  }

  /** Records one amount, as {@link #charge(String, List)} does. */
  default R charge(String requestId, Demand line) {
    return charge(requestId, only(line));
  }

  /**
   * A deduction without an id, for rate limits and meters. It is exact and durable, but stores no
   * row of its own, so it cannot be refunded, nor repeated safely after an {@link
   * OutcomeUnknownException}.
   */
  default R consume(List<Line> lines) {
    return submit(new Consume(lines));
  }

  /** Takes the amount without an id, as {@link #consume(List)} does. */
  default R consume(Line line) {
    return consume(only(line));
  }

  /** Adds to stock, unconditionally. */
  default R restock(String requestId, List<Line> lines) {
    return submit(new Restock(requestId, lines, null));
  }

  /** Adds to stock, unconditionally. */
  default R restock(String requestId, Line line) {
    return restock(requestId, only(line));
  }

  /**
   * Adds a lot: stock of which what is left at the deadline is gone. The lot that expires soonest
   * is spent first. Rejected with {@link Reason#EXPIRED} if the deadline has passed, and with
   * {@link Reason#TOO_MANY} past 1,000 lots with free units. A line may name its lot with {@link
   * Counter#lot}.
   */
  default R restock(String requestId, List<Line> lines, Instant expiresAt) {
    return submit(new Restock(requestId, lines, requireNonNull(expiresAt, "expiresAt")));
  }

  /** Adds a lot to one counter, as {@link #restock(String, List, Instant)} does. */
  default R restock(String requestId, Line line, Instant expiresAt) {
    return restock(requestId, only(line), expiresAt);
  }

  /**
   * Records stock as lost or broken. It is no sale, and safety stock does not stop it. Free units
   * go first, and then those of the newest holds, to which they are owed. Rejected with {@link
   * Reason#INSUFFICIENT} for more than is on hand.
   */
  default R writeOff(String requestId, List<Line> lines) {
    return submit(new WriteOff(requestId, lines));
  }

  /** Writes off one line, as {@link #writeOff(String, List)} does. */
  default R writeOff(String requestId, Line line) {
    return writeOff(requestId, only(line));
  }

  /**
   * Moves the deadline of a named lot that has not expired. A time that has come voids what is left
   * of it.
   */
  default R setDeadline(String requestId, Counter lot, Instant expiresAt) {
    return submit(new SetDeadline(requestId, lot, expiresAt));
  }

  /**
   * Makes nothing available of an item, a named lot or a limit, until {@link #resume}. Open holds,
   * give-backs and deliveries go on.
   *
   * @throws IllegalArgumentException for a calendar limit, unless {@link Counter#at} names a window
   */
  default R pause(String requestId, Counter counter) {
    return submit(new Pause(requestId, counter, Operation.PAUSE));
  }

  /** Ends a {@link #pause} of this very counter. */
  default R resume(String requestId, Counter counter) {
    return submit(new Pause(requestId, counter, Operation.RESUME));
  }

  /**
   * Makes up to 2,500 moves of stock in the order given, if each finds its amount free. It is no
   * sale, and lots keep their names and deadlines.
   */
  default R transfer(String requestId, List<Transfer> transfers) {
    return submit(new TransferOp(requestId, transfers));
  }

  /** Moves stock from one counter to another, if it is available. */
  default R transfer(String requestId, Line from, Counter to) {
    return transfer(requestId, List.of(new Transfer(from, to)));
  }

  /** Sets how low sales may take an item: above 0 for safety stock, below 0 for backorders. */
  default R setFloor(String requestId, Counter counter, BigDecimal floor) {
    return submit(new SetFloor(requestId, counter, floor));
  }

  /** Sets how low sales may take an item: above 0 for safety stock, below 0 for backorders. */
  default R setFloor(String requestId, Counter counter, long floor) {
    return setFloor(requestId, counter, BigDecimal.valueOf(floor));
  }

  /** Overrides a counter's limit for the current window. What is used stays. */
  default R setLimit(String requestId, Counter counter, BigDecimal limit) {
    return submit(new SetLimit(requestId, counter, limit));
  }

  /** Overrides a counter's limit for the current window. What is used stays. */
  default R setLimit(String requestId, Counter counter, long limit) {
    return setLimit(requestId, counter, BigDecimal.valueOf(limit));
  }

  /** Ends a {@code setLimit}, so that the counter's limit follows its source again. */
  default R clearLimit(String requestId, Counter counter) {
    return submit(new ClearLimit(requestId, counter));
  }

  /**
   * Starts a limit's window afresh: {@code used} becomes what is held. A refund of what was used
   * before frees nothing.
   */
  default R reset(String requestId, Counter counter) {
    return submit(new Reset(requestId, counter));
  }

  /**
   * Corrects stock by the difference between each count and the level read earlier, so that sales
   * since then survive. Rejected with {@link Reason#STALE_LEVEL} if a count of a later moment has
   * been applied, or if a count differs and some of the item has expired since.
   */
  default R recount(String requestId, List<StockLevel.Count> counts) {
    return submit(new Recount(requestId, counts));
  }

  /** Corrects one item, as {@link #recount(String, List)} does. */
  default R recount(String requestId, StockLevel.Count count) {
    return recount(requestId, List.of(requireNonNull(count, "count")));
  }

  /** Holds the amounts, if every one fits, for a {@code ttl} of 1 ms to 3,650 days. */
  default R reserve(String requestId, Duration ttl, List<? extends Demand> lines) {
    return submit(new Reserve(requestId, ttl, lines));
  }

  /** Holds the amount, if it fits, for a {@code ttl} of 1 ms to 3,650 days. */
  default R reserve(String requestId, Duration ttl, Demand line) {
    return reserve(requestId, ttl, only(line));
  }

  /**
   * Makes an open hold consist of these lines, or leaves it as it was. A counter that is already in
   * the hold stays in the window that it was taken from.
   */
  default R adjust(String changeId, String requestId, List<Line> lines) {
    return submit(new Adjust(changeId, requestId, lines));
  }

  /** Makes an open hold consist of this line, or leaves it as it was. */
  default R adjust(String changeId, String requestId, Line line) {
    return adjust(changeId, requestId, only(line));
  }

  /**
   * Adds these lines to an open hold, if every one fits. A counter that is already in the hold
   * stays in its window.
   */
  default R increase(String changeId, String requestId, List<Line> lines) {
    return submit(new Increase(changeId, requestId, lines));
  }

  /** Adds this line to an open hold, if it fits. */
  default R increase(String changeId, String requestId, Line line) {
    return increase(changeId, requestId, only(line));
  }

  /**
   * Keeps a part of an open hold, any number of times; the rest stays held. What is captured can be
   * refunded, and outlasts a release and the deadline. Later steps, but for {@code cancel}, act on
   * the rest alone.
   */
  default R capture(String captureId, String requestId, List<Line> lines) {
    return submit(new Capture(captureId, requestId, lines));
  }

  /**
   * Keeps a part of one counter of an open hold, as {@link #capture(String, String, List)} does.
   */
  default R capture(String captureId, String requestId, Line line) {
    return capture(captureId, requestId, only(line));
  }

  /** Moves an open hold's deadline to {@code now + ttl}, unless it is already later. */
  default R extend(String requestId, Duration ttl) {
    return submit(new Extend(requestId, ttl));
  }

  /**
   * Takes a hold's deadline away, for an order that is paid and not yet shipped. Its units stay on
   * hand until {@code capture} ships them, and once all is captured it is confirmed. An expired
   * hold is taken again, if it fits.
   */
  default R allocate(String requestId) {
    return submit(new Allocate(requestId));
  }

  /**
   * Keeps all that is held. It touches no counter, unless the hold was allocated or backordered.
   */
  default R confirm(String requestId) {
    return submit(new Confirm(requestId));
  }

  /**
   * Keeps a part of the hold, once, and gives back the rest.
   *
   * @throws IllegalArgumentException if a held counter is not listed; list it with 0 to keep none
   */
  default R confirm(String requestId, List<Line> lines) {
    return submit(new ConfirmPart(requestId, lines));
  }

  /** Keeps a part of a hold of one counter, once, and gives back the rest. */
  default R confirm(String requestId, Line line) {
    return confirm(requestId, only(line));
  }

  /** Confirms the hold or, if it has expired, takes it again from its own windows if it fits. */
  default R confirmOrRetake(String requestId) {
    return submit(new ConfirmOrRetake(requestId));
  }

  /**
   * Replaces a hold, open or expired, with what was really spent, even if that passes the limit.
   *
   * @throws IllegalArgumentException unless the lines list exactly the hold's counters
   */
  default R settle(String requestId, List<Line> lines) {
    return submit(new Settle(requestId, lines));
  }

  /** Settles a hold of one counter. */
  default R settle(String requestId, Line line) {
    return settle(requestId, only(line));
  }

  /** Gives back a hold. If the request has not arrived yet, it will be rejected when it does. */
  default R release(String requestId) {
    return submit(new Release(requestId));
  }

  /** Gives back a part of what was deducted, charged, confirmed or captured, to its window. */
  default R refund(String refundId, String requestId, List<Line> lines) {
    return submit(new Refund(refundId, requestId, lines));
  }

  /** Gives back a part of what was deducted, charged, confirmed or captured, to its window. */
  default R refund(String refundId, String requestId, Line line) {
    return refund(refundId, requestId, only(line));
  }

  /**
   * Undoes whatever still stands of a deduction, a charge or a hold; and a restock or a transfer,
   * as a loss of its lots that touches nothing held. If the request has not arrived yet, it will be
   * rejected when it does.
   */
  default R cancel(String requestId) {
    return submit(new Cancel(requestId));
  }

  private static <T extends Demand> List<T> only(T line) {
    return List.of(requireNonNull(line, "line"));
  }
}
