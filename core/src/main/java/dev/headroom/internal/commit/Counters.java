package dev.headroom.internal.commit;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.Rule;
import dev.headroom.internal.plan.Account;
import dev.headroom.internal.plan.Plan;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreTransaction;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The counters of one transaction: first guessed, then locked, then written. */
final class Counters {
  /** They save writing a row twice, but the statement must stay small. */
  private static final int MAX_DETAILS_IN_A_TAKE = 1 << 18;

  private final StoreTransaction tx;
  private final Hints hints;
  private final Batching batching;
  private final Map<CounterId, CounterRow> seen = new HashMap<>();
  private final Set<CounterId> existing = new HashSet<>();
  private boolean contested;

  /** The rows as they stand in this transaction. */
  private final Map<CounterId, CounterRow> current = new HashMap<>();

  Counters(StoreTransaction tx, Hints hints, Batching batching) {
    this.tx = tx;
    this.hints = hints;
    this.batching = batching;
    this.contested = batching.doubtsHints();
  }

  /** Returns how the rows probably stand. It locks nothing. */
  Map<CounterId, CounterRow> guess(SortedMap<CounterId, CounterRow> footprint, boolean mayRead) {
    List<CounterId> unseen = new ArrayList<>(0);
    for (CounterId id : footprint.keySet()) {
      Hints.Seen hint = hints.counter(id);
      // Retention may delete a blank row at any time.
      if (hint == null || !hint.exists() || hint.row().isBlank()) {
        unseen.add(id);
      } else {
        see(hint.row());
        contested |= !hint.foreseen();
      }
    }
    if (mayRead && !unseen.isEmpty()) {
      tx.counters(unseen).forEach(this::see);
    }
    batching.expectedRows().forEach(row -> seen.put(row.id(), row));
    Map<CounterId, CounterRow> rows = new HashMap<>();
    footprint.forEach((id, opening) -> rows.put(id, seen.getOrDefault(id, opening)));
    return rows;
  }

  private void see(CounterRow row) {
    seen.put(row.id(), row);
    existing.add(row.id());
  }

  /** Returns whether the last guess at one of them was wrong. */
  boolean areContested() {
    return contested;
  }

  /** Returns whether the transaction will stand or fall with the guess at these. */
  boolean areExpected(Collection<CounterId> ids) {
    return tx.isPipelined() && !contested && existing.containsAll(ids);
  }

  /**
   * Locks the counters and returns them as they were before this transaction.
   *
   * @param sum for a batch that only takes from one counter, all that it asks; otherwise zero
   */
  Map<CounterId, CounterRow> lock(
      SortedMap<CounterId, CounterRow> footprint, BigDecimal sum, Plan guess) {
    if (footprint.isEmpty()) {
      return Map.of();
    }
    List<CounterId> ids = List.copyOf(footprint.keySet());
    if (!existing.containsAll(ids)) {
      if (batching.expectsLocks()) {
        lockRows(ids);
      }
      // Naming the existing ones too keeps all the locks in one order.
      tx.createCounters(List.copyOf(footprint.values()));
    }
    CounterRow before =
        sum.signum() > 0 && !batching.expectsLocks()
            ? takeWhileLocking(ids.get(0), sum, guess)
            : null;
    if (before != null) {
      return Map.of(before.id(), before);
    }
    if (areExpected(ids)) {
      List<CounterRow> rows = ids.stream().map(id -> requireNonNull(seen.get(id))).toList();
      tx.expectCounters(rows);
      rows.forEach(row -> current.put(row.id(), row));
      return new HashMap<>(current);
    }
    List<CounterId> missing = lockRows(ids);
    if (!missing.isEmpty()) {
      tx.createCounters(missing.stream().map(id -> requireNonNull(footprint.get(id))).toList());
      if (!lockRows(missing).isEmpty()) {
        throw new StoreException(StoreException.Kind.LOCKED, "A counter was being deleted", null);
      }
    }
    return new HashMap<>(current);
  }

  /** Lets the conditional UPDATE decide. Returns the row as it was before, if the sum fitted. */
  private @Nullable CounterRow takeWhileLocking(CounterId id, BigDecimal sum, Plan guess) {
    CounterRow expected = seen.get(id);
    if (expected != null && !Rule.canDeduct(expected.limit(), expected.used(), sum)) {
      return null;
    }
    if (expected != null && !contested) {
      CounterRow after = guess.accounts().get(0).current();
      if (tx.takeFrom(expected, sum, after.nextDue(), after.details())) {
        current.put(
            id,
            expected
                .with(expected.used().add(sum), expected.version() + 1)
                .dueAt(after.nextDue())
                .withDetails(after.details()));
        return expected;
      }
    }
    // A pipelined transaction could not tell that the sum did not fit.
    if (tx.isPipelined() || tx.take(new TreeMap<>(Map.of(id, sum)), Map.of()) == 0) {
      return null;
    }
    CounterRow row = tx.counters(List.of(id)).get(0);
    current.put(id, row);
    return row.with(row.used().subtract(sum), row.version() - 1);
  }

  /** Returns the ids that have no row. */
  @CanIgnoreReturnValue
  private List<CounterId> lockRows(List<CounterId> ids) {
    tx.lockCounters(ids).forEach(row -> current.put(row.id(), row));
    return ids.stream().filter(id -> !current.containsKey(id)).toList();
  }

  /**
   * Raises {@code used} by what the batch takes, through the conditional UPDATE, and writes the
   * rest.
   */
  void write(List<Account> accounts) {
    List<CounterRow> prepared = new ArrayList<>();
    SortedMap<CounterId, BigDecimal> amounts = new TreeMap<>();
    Map<CounterId, String> details = new HashMap<>();
    int detailsLeft = MAX_DETAILS_IN_A_TAKE;
    for (Account account : accounts) {
      CounterRow row = account.beforeTake();
      boolean takenWhileLocking = !account.before().equals(current.get(account.before().id()));
      if (row != null && !takenWhileLocking) {
        CounterRow stored = account.before();
        // Unless the batch has made the room, the rest of the row can as well be written
        // afterwards.
        boolean asStored =
            row.limit().compareTo(stored.limit()) == 0 && row.used().compareTo(stored.used()) == 0;
        prepared.add(asStored ? stored : row);
        amounts.put(row.id(), account.taken());
        String last = account.current().details();
        if (!last.isEmpty() && !last.equals(stored.details()) && last.length() <= detailsLeft) {
          details.put(row.id(), last);
          detailsLeft -= last.length();
        }
      }
    }
    if (!amounts.isEmpty()) {
      update(prepared);
      if (tx.take(amounts, details) != amounts.size()) {
        throw new IllegalStateException("The conditional UPDATE refused what the rule allows");
      }
      prepared.forEach(
          row ->
              current.put(
                  row.id(),
                  row.with(row.used().add(amounts.get(row.id())), row.version() + 1)
                      .withDetails(details.getOrDefault(row.id(), row.details()))));
    }
    update(accounts.stream().map(Account::current).toList());
  }

  /** Writes those of the rows that do not stand so already. */
  private void update(List<CounterRow> rows) {
    List<CounterRow> changed = new ArrayList<>();
    for (CounterRow row : rows) {
      if (!row.equals(current.put(row.id(), row))) {
        changed.add(row);
      }
    }
    if (!changed.isEmpty()) {
      tx.updateCounters(changed);
    }
  }
}
