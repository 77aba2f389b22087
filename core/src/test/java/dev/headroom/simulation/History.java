package dev.headroom.simulation;

import dev.headroom.Balance;
import dev.headroom.HistoryEntry;
import dev.headroom.NotAppliedException;
import dev.headroom.Outcome;
import dev.headroom.OutcomeUnknownException;
import dev.headroom.OverloadedException;
import dev.headroom.Reconciliation;
import dev.headroom.RequestConflictException;
import dev.headroom.RequestRecord;
import dev.headroom.internal.schedule.SimulatedNode.Event;
import dev.headroom.model.Call;
import dev.headroom.model.Cell;
import dev.headroom.simulation.Faults.Fault;
import dev.headroom.spi.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;

/**
 * What callers were told in one run, and what the public API showed at its end.
 *
 * @param exchanges every call with its answer, in the order of sending
 * @param faults what went wrong, in order
 * @param events what the schedulers met
 * @param ledger the record of every id that has one
 * @param accounts every counter in every window that a call could have reached
 * @param reconciliation the library's own check
 * @param placed the calls that had a writer
 * @param orders the rows that writers have committed
 */
record History(
    List<Exchange> exchanges,
    List<Fault> faults,
    Set<Event> events,
    Map<String, RequestRecord> ledger,
    List<Account> accounts,
    Reconciliation reconciliation,
    List<Orders.Placed> placed,
    List<Orders.Row> orders) {

  enum Told {
    VERDICT,
    MISUSE,
    NOT_APPLIED,
    UNKNOWN
  }

  /** The outcome is null unless the caller was told a verdict. */
  record Exchange(Call call, Told told, Outcome outcome) {
    static Exchange of(Call call, Outcome outcome, Throwable failure) {
      return new Exchange(call, failure == null ? Told.VERDICT : meaningOf(failure), outcome);
    }

    private static Told meaningOf(Throwable failure) {
      if (failure instanceof RequestConflictException
          || failure instanceof IllegalArgumentException) {
        return Told.MISUSE;
      }
      if (failure instanceof CancellationException || failure instanceof OverloadedException) {
        return Told.NOT_APPLIED;
      }
      // A failure that neither time nor a simulated fault caused is the engine's own.
      if (isSimulated(failure) || String.valueOf(failure.getMessage()).startsWith("Timed out")) {
        if (failure instanceof OutcomeUnknownException) {
          return Told.UNKNOWN;
        }
        if (failure instanceof NotAppliedException) {
          return Told.NOT_APPLIED;
        }
      }
      throw new AssertionError("A call failed without a fault", failure);
    }

    private static boolean isSimulated(Throwable failure) {
      return failure instanceof StoreException
          || (failure != null && isSimulated(failure.getCause()));
    }

    boolean isFirstVerdict() {
      return outcome != null && !outcome.replayed();
    }
  }

  record Account(Cell cell, Balance balance, List<HistoryEntry> entries) {}
}
