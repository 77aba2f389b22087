package dev.headroom.internal.audit;

import static java.util.Objects.requireNonNull;

import dev.headroom.Balance;
import dev.headroom.Reconciliation;
import dev.headroom.internal.Micros;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.Key;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One check of every counter against its history. */
final class Reconciler {
  private static final int MAX_REPORTED = 1_000;

  /** Retention may fold or delete pages between the read of a row and the read of its history. */
  private static final int SECOND_LOOKS = 2;

  private final Scans scans;
  private final List<Reconciliation.Drift> drifts = new ArrayList<>();
  private long checked;
  private long drifted;

  Reconciler(CounterStore store) {
    this.scans = new Scans(store);
  }

  Reconciliation run() {
    scans.tenants(tenant -> scans.counters(tenant, rows -> check(tenant, rows)));
    return new Reconciliation(checked, drifted, List.copyOf(drifts));
  }

  private void check(String tenant, List<CounterRow> rows) {
    checked += rows.size();
    for (Tally suspect : mismatches(tenant, rows)) {
      List<Key> key = List.of(suspect.row.key());
      List<Tally> still = List.of(suspect);
      for (int look = 0; look < SECOND_LOOKS && !still.isEmpty(); look++) {
        List<CounterRow> row = scans.read(reader -> reader.counters(tenant, key));
        still = row.isEmpty() ? List.of() : mismatches(tenant, row);
      }
      still.forEach(tally -> report(tenant, tally));
    }
  }

  private List<Tally> mismatches(String tenant, List<CounterRow> rows) {
    Map<Key, Tally> tallies = new LinkedHashMap<>();
    rows.forEach(row -> tallies.put(row.key(), new Tally(row)));
    scans.history(
        tenant,
        rows,
        (counter, page) -> {
          requireNonNull(tallies.get(counter)).add(page);
          return true;
        },
        counter -> requireNonNull(tallies.get(counter)).markDamaged());
    return tallies.values().stream().filter(tally -> !tally.matchesRow()).toList();
  }

  private void report(String tenant, Tally tally) {
    drifted++;
    if (drifts.size() < MAX_REPORTED) {
      Optional<Instant> resetsAt = Micros.unlessNever(tally.row.resetsAt());
      drifts.add(
          new Reconciliation.Drift(
              tenant,
              tally.row.counter(),
              new Balance(tally.limit(), tally.used(), resetsAt),
              new Balance(tally.row.limit(), tally.row.used(), resetsAt)));
    }
  }
}
