package dev.headroom.internal.ops;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.model.Unrecorded;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.plan.Account;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.NewRequest;
import dev.headroom.internal.plan.Posting;
import dev.headroom.internal.stock.Holder;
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
 * @param recount what to add to each lot, because those rows have misled a count
 * @param unspared the missing rows that a reset has overlooked
 * @param recounts how many corrections the counter had when it was examined, or -1 to reject this
 *     one
 */
public record RepairOp(
    String requestId,
    BigDecimal used,
    BigDecimal floor,
    Charge limit,
    Unrecorded lacking,
    List<HoldRow> stray,
    List<HoldRow> missing,
    List<Part> recount,
    List<HoldRow> unspared,
    long recounts)
    implements NewRequest {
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
    Account account = books.account(limit.counter());
    if (account.figures().recounts() != recounts) {
      return Posting.of(books.rejected(Reason.STALE_LEVEL));
    }
    books.holds().repair(limit.counter(), stray, missing);
    Verdict.Effect effect = account.repair(command, used, floor, limit, lacking, books.now());
    if (!recount.isEmpty()) {
      Holder.All holders = books.holds().of(limit.counter());
      effect =
          both(
              effect,
              books.stock(limit.counter()).correctCount(command, recount, holders, books.now()));
    }
    if (!unspared.isEmpty()) {
      effect =
          both(effect, books.limit(limit.counter()).spareAfterAll(command, unspared, books.now()));
    }
    return Posting.of(books.applied(List.of(effect)));
  }

  private static Verdict.Effect both(Verdict.Effect first, Verdict.Effect last) {
    return new Verdict.Effect(
        first.counter(),
        first.named(),
        first.usedChange().add(last.usedChange()),
        first.limitChange().add(last.limitChange()),
        last.limit(),
        last.used(),
        last.resetsAt(),
        last.page(),
        last.trace());
  }
}
