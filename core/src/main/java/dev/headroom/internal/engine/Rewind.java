package dev.headroom.internal.engine;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Balance;
import dev.headroom.Counter;
import dev.headroom.NotAppliedException;
import dev.headroom.Operation;
import dev.headroom.StockLevel;
import dev.headroom.internal.Micros;
import dev.headroom.internal.format.PageFormat;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.plan.Account;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.LedgerRow;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * One counter on its way back to an earlier time, as its history is undone from the newest page.
 */
final class Rewind {
  private final Counter counter;
  private final long asOf;
  private final CounterRow row;
  private BigDecimal limit;
  private BigDecimal used;
  private BigDecimal held;
  private BigDecimal floor;
  private BigDecimal expired;
  private List<Part> lots;
  private long recounts;

  /** The oldest version whose pages have been undone. */
  private long reached;

  private boolean done;
  private boolean foundItsTime;

  /** Starts from the stored version of the row, and its holds as of that time. */
  Rewind(Counter counter, Account account, long version, BigDecimal held, long asOf) {
    this.counter = counter;
    this.row = account.figures();
    this.held = held;
    this.asOf = asOf;
    limit = row.limit();
    used = row.used();
    floor = row.floor();
    expired = account.lotsForRecount().expired();
    lots = account.lots();
    recounts = row.recounts();
    reached = version + 1;
    done = reached == 1;
  }

  boolean isDone() {
    return done;
  }

  /** Returns the pages of so many more transactions. */
  LedgerRow.Range next(int versions) {
    return new LedgerRow.Range(
        row.id(),
        LedgerRow.OfHistory.startOf(Math.max(1, reached - versions)),
        LedgerRow.OfHistory.startOf(reached) - 1);
  }

  /** Undoes the pages of a range from {@link #next}. */
  void undo(List<LedgerRow.OfHistory> pages, int versions) {
    long oldest = Math.max(1, reached - versions);
    for (LedgerRow.OfHistory stored :
        pages.stream()
            .sorted(Comparator.comparingLong(LedgerRow.OfHistory::position).reversed())
            .toList()) {
      if (stored.version() < reached - 1) {
        throw gap();
      }
      reached = stored.version();
      Page page = PageFormat.decode(stored);
      if (page.at() <= asOf) {
        foundItsTime = true;
        done = true;
        return;
      }
      if (page.isCarriedForward()) {
        throw unknown("retention has removed its history");
      }
      page.entries().forEach(this::undo);
      lots = Part.plus(lots, Part.negated(page.parts()));
    }
    // Only the transaction that opens a limit may write no page.
    if (reached > Math.max(2, oldest)) {
      throw gap();
    }
    done = oldest == 1;
  }

  private void undo(Entry entry) {
    if (entry.operation() == Operation.EXPIRE && entry.due() == Micros.NEVER) {
      throw tooOld(counter, asOf);
    }
    if (entry.due() <= asOf) {
      lots = Part.plus(lots, entry.returned());
      return;
    }
    limit = limit.subtract(entry.limitChange());
    used = used.subtract(entry.usedChange());
    if (entry.isOfHolds()) {
      expired = expired.subtract(entry.expired());
      held = held.subtract(entry.usedChange());
    } else if (entry.operation() == Operation.SET_FLOOR) {
      floor = floor.add(entry.limitChange());
    } else if (entry.operation() == Operation.RECOUNT && entry.limitChange().signum() != 0) {
      recounts--;
    }
  }

  private RuntimeException gap() {
    return new NotAppliedException(
        "Some history of "
            + counter
            + " is out of sight: this transaction's snapshot is older than its own write, or retention is at work. Read again",
        null);
  }

  private RuntimeException unknown(String why) {
    return unknown(counter, asOf, why);
  }

  static RuntimeException tooOld(Counter counter, long asOf) {
    return unknown(counter, asOf, "Headroom 0.1.0 did not record when its holds ended");
  }

  private static RuntimeException unknown(Counter counter, long asOf, String why) {
    return new IllegalArgumentException(
        "%s cannot be read as of %s: %s".formatted(counter, Micros.toInstant(asOf), why));
  }

  /**
   * Retention deletes an item that was never received with all its history, so no history proves
   * nothing.
   */
  StockLevel level(long keptSince) {
    if (counter.isStock() && !foundItsTime && asOf < keptSince) {
      throw unknown("retention may have removed its history");
    }
    return new StockLevel(
        counter,
        new Balance(limit, used, Micros.unlessNever(row.resetsAt())),
        held.max(ZERO),
        recounts,
        floor,
        new StockLevel.Lots(
            expired,
            lots.stream()
                .filter(lot -> lot.lapsesAt() > asOf && lot.amount().signum() > 0)
                .findFirst()
                .map(lot -> Micros.toInstant(lot.lapsesAt()))),
        Optional.of(Micros.toInstant(asOf)));
  }
}
