package dev.headroom.internal.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headroom.Balance;
import dev.headroom.Reconciliation;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Page;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.LedgerRow;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One check of every counter against its history. */
final class Reconciler implements Scans.PageVisitor {
  private static final int MAX_REPORTED = 1_000;

  /** Retention may fold or delete pages between the read of a row and the read of its history. */
  private static final int SECOND_LOOKS = 2;

  private final Scans scans;
  private final List<Reconciliation.Drift> drifts = new ArrayList<>();
  private final Map<CounterId, Tally> tallies = new LinkedHashMap<>();
  private CounterId checkedUpTo = Scans.first("");
  private long checked;
  private long drifted;

  Reconciler(CounterStore store) {
    this.scans = new Scans(store);
  }

  Reconciliation run() {
    scans.tenants(
        tenant -> {
          checkedUpTo = Scans.first(tenant);
          scans.counters(tenant, rows -> check(rows, rows.get(rows.size() - 1).id()));
          check(List.of(), Scans.last(tenant));
        });
    return new Reconciliation(checked, drifted, List.copyOf(drifts));
  }

  /** Reads on from the last chunk's end, so that history whose row is gone is met too. */
  private void check(List<CounterRow> rows, CounterId last) {
    checked += rows.size();
    rows.forEach(row -> tallies.put(row.id(), new Tally(row)));
    scans.history(checkedUpTo, last, rows, this);
    tallies.values().stream()
        .filter(tally -> !tally.matchesRow())
        .toList()
        .forEach(tally -> lookAgain(tally.row.id()));
    tallies.clear();
    checkedUpTo = last;
  }

  private void lookAgain(CounterId counter) {
    for (int look = 1; look <= SECOND_LOOKS; look++) {
      Tally tally =
          new Tally(
              scans.read(reader -> reader.counters(List.of(counter))).stream()
                  .findAny()
                  .orElse(Tally.missingRow(counter)));
      tallies.put(counter, tally);
      scans.history(tally.row, 0, this);
      tallies.remove(counter);
      if (tally.matchesRow()) {
        return;
      }
      if (look == SECOND_LOOKS && drifted++ < MAX_REPORTED) {
        Optional<Instant> resetsAt = Micros.unlessNever(tally.row.resetsAt());
        drifts.add(
            new Reconciliation.Drift(
                Optional.of(URLDecoder.decode(counter.tenant(), UTF_8))
                    .filter(name -> !name.isEmpty()),
                DefinedCounter.of(tally.row.id()),
                new Balance(tally.limit(), tally.used(), resetsAt),
                new Balance(tally.row.limit(), tally.row.used(), resetsAt)));
      }
    }
  }

  @Override
  public boolean visit(LedgerRow.OfHistory row, Page page) {
    requireNonNull(tallies.get(row.counter())).add(page);
    return true;
  }

  @Override
  public void damaged(CounterId counter) {
    requireNonNull(tallies.get(counter)).markDamaged();
  }

  @Override
  public void unlisted(CounterId counter) {
    lookAgain(counter);
  }
}
