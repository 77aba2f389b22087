package dev.headroom.internal.ops;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Correction;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Figures;
import dev.headroom.internal.model.Unrecorded;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.plan.Account;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.NewRequest;
import dev.headroom.internal.plan.Posting;
import dev.headroom.internal.plan.StockAccount;
import dev.headroom.internal.recount.Difference;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import java.math.BigDecimal;
import java.util.List;

/**
 * Corrects a counter that something else has changed. Only a {@code Repair} makes one.
 *
 * @param requestId the id to record it under
 * @param used what to add to used
 * @param floor what to add to the floor
 * @param limit what to add to the limit and to each lot
 * @param lacking what to add to the history
 * @param stray the rows of holds to delete
 * @param missing those to insert
 * @param correction what to book because those rows have misled a count or a reset
 * @param recounts how many counts and repairs the counter had when it was examined
 * @param resets how often it had been reset by then, if it is a limit
 */
public record RepairOp(
    String requestId,
    BigDecimal used,
    BigDecimal floor,
    Charge limit,
    Unrecorded lacking,
    List<HoldRow> stray,
    List<HoldRow> missing,
    Correction correction,
    long recounts,
    long resets)
    implements NewRequest {
  /** Returns one that is rejected, unless it is the repeat of one that was applied. */
  public static RepairOp stale(String requestId, Charge limit) {
    return new RepairOp(
        requestId,
        ZERO,
        ZERO,
        limit,
        Unrecorded.NONE,
        List.of(),
        List.of(),
        Correction.NONE,
        -1,
        -1);
  }

  @Override
  public boolean comesBeforeExpiry() {
    return true;
  }

  @Override
  public Operation operation() {
    return Operation.REPAIR;
  }

  @Override
  public Command check(Arguments in) {
    return in.request(
        this,
        requestId,
        List.of(
            new CallLine(
                DefinedCounter.of(limit.counter(), limit.named()), limit.counter(), ZERO, null)));
  }

  @Override
  public Posting apply(Command command, Books books) {
    CounterId id = limit.counter();
    Account account = books.account(id);
    CounterRow row = account.figures();
    if (row.recounts() != recounts || (!id.isStock() && row.revision() != resets)) {
      return Posting.of(books.rejected(Reason.STALE_LEVEL));
    }
    Verdict.Effect effect = account.repair(command, used, floor, limit, lacking, books.now());
    books.catchUp(id, stray, missing);
    books.holds().repair(id, stray, missing);
    // So that the sweeper finds any hold that the row had forgotten.
    account.holdUntil(books.now());
    Figures change = new Figures(effect.limitChange(), effect.usedChange());
    if (!correction.isEmpty()) {
      effect =
          id.isStock()
              ? correctCount(command, books.stock(id), books)
              : books.limit(id).correctReset(command, correction, books.now());
      change = change.plus(new Figures(effect.limitChange(), effect.usedChange()));
    }
    CounterRow after = account.figures();
    return Posting.of(
        books.applied(
            List.of(
                new Verdict.Effect(
                    effect.counter(),
                    limit.named(),
                    change.used(),
                    change.limit(),
                    after.limit(),
                    after.used(),
                    effect.resetsAt(),
                    effect.page(),
                    effect.trace().withholding(account.withheld(), account.isPaused())))));
  }

  /** Books what an earlier count should have booked as well. */
  private Verdict.Effect correctCount(Command command, StockAccount item, Books books) {
    Difference difference = Difference.of(correction.parts(), item.inventory().shelf());
    Entry.Counted detail =
        new Entry.Counted(null, item.figures().recounts() + 1, books.now(), null, Micros.NEVER);
    return item.recount(
        new Entry(Operation.RECOUNT, command.nameText(), null, ZERO, difference.sum()).with(detail),
        difference.book(item.inventory(), books.holds().of(item.id())));
  }
}
