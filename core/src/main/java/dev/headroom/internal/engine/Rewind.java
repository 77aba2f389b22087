package dev.headroom.internal.engine;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Counter;
import dev.headroom.NotAppliedException;
import dev.headroom.Operation;
import dev.headroom.StockLevel;
import dev.headroom.internal.Micros;
import dev.headroom.internal.format.PageFormat;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Part;
import dev.headroom.spi.LedgerRow;
import java.util.Comparator;
import java.util.List;

/**
 * One counter on its way back to an earlier time, as its history is undone from the newest page.
 */
final class Rewind {
  private final Counter counter;
  private final long asOf;
  private final CounterReading then;

  private boolean hasUndone;
  private boolean hasKept;

  /** The oldest version whose pages have been undone. */
  private long reached;

  private boolean done;
  private boolean foundItsTime;

  /** Starts from the stored version of the row, and its holds as of that time. */
  Rewind(CounterReading then, long asOf) {
    this.counter = then.item.asNamed();
    this.then = then;
    this.asOf = asOf;
    reached = then.version + 1;
    done = reached == 1;
  }

  boolean isDone() {
    return done;
  }

  /** Returns the pages of so many more transactions. */
  LedgerRow.Range next(int versions) {
    return new LedgerRow.Range(
        then.row.id(),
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
        then.version = stored.version();
        if (hasUndone) {
          then.withheld = hasKept ? then.withheld : page.rowState().withheld();
          then.paused = page.rowState().state().paused();
        }
        done = true;
        return;
      }
      if (page.isCarriedForward()) {
        throw unknown("retention has removed its history");
      }
      for (int i = page.entries().size() - 1; i >= 0; i--) {
        undo(page.entries().get(i));
      }
      then.freeLots = Part.plus(then.freeLots, Part.negated(page.parts()));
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
    hasUndone = true;
    if (entry.due() <= asOf) {
      then.freeLots = Part.plus(then.freeLots, entry.returned());
      then.withheld = hasKept ? then.withheld : entry.trace().withheld();
      hasKept = true;
      return;
    }
    then.limit = then.limit.subtract(entry.limitChange());
    then.used = then.used.subtract(entry.usedChange());
    then.heldLots = Part.plus(then.heldLots, Part.negated(entry.trace().held()));
    Operation operation = entry.operation();
    if (entry.isOfHolds()) {
      then.held = then.held.subtract(entry.usedChange());
    } else if (operation == Operation.SET_FLOOR) {
      then.floor = then.floor.add(entry.limitChange());
    } else if (entry.detail() instanceof Entry.Counted counted && counted.number() > 0) {
      then.recounts = counted.number() - 1;
    } else if (operation == Operation.RECOUNT && entry.limitChange().signum() != 0) {
      then.recounts--;
    } else if ((operation == Operation.PAUSE || operation == Operation.RESUME)
        && entry.trace().lots().stream()
            .anyMatch(units -> units.lotName().equals(counter.lotName()))) {
      then.lotIsPaused = operation == Operation.RESUME;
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
    if (!foundItsTime) {
      then.version = 0;
      then.paused = false;
      then.withheld = hasKept ? then.withheld : ZERO;
    }
    return then.level(asOf, false);
  }
}
