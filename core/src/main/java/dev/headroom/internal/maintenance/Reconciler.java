package dev.headroom.internal.maintenance;

import static java.util.Objects.requireNonNull;

import dev.headroom.Reconciliation;
import dev.headroom.internal.Settings;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.scan.Scans;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.LedgerRow;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One check of every counter against the ledger. */
final class Reconciler implements Scans.PageVisitor {
  private static final int MAX_REPORTED = 1_000;

  private final Scans scans;
  private final Settings settings;
  private final List<Finding> findings = new ArrayList<>();
  private final Map<CounterId, Tally> tallies = new LinkedHashMap<>();
  private final DamageAudit damage = new DamageAudit();
  private Map<CounterId, HoldAudit.Findings> wrongHolds = Map.of();
  private CounterId checkedUpTo = Scans.first("");
  private long checked;
  private long drifted;

  private Reconciler(Scans scans, Settings settings) {
    this.scans = scans;
    this.settings = settings;
  }

  static Reconciler run(Scans scans, Settings settings) {
    Reconciler reconciler = new Reconciler(scans, settings);
    scans.tenants(reconciler::check);
    return reconciler;
  }

  Reconciliation result() {
    return new Reconciliation(
        checked,
        drifted,
        findings.stream().map(finding -> finding.drift(settings.now())).toList(),
        damage.found());
  }

  List<Finding> findings() {
    return findings;
  }

  private void check(String tenant) {
    damage.checkTenant(scans, tenant);
    wrongHolds = HoldAudit.ofTenant(scans, tenant, settings::now, damage::check);
    checkedUpTo = Scans.first(tenant);
    scans.counters(tenant, rows -> check(rows, rows.get(rows.size() - 1).id()));
    check(List.of(), Scans.last(tenant));
    wrongHolds.keySet().stream().sorted().toList().forEach(this::examine);
  }

  /** Reads on from the last chunk's end, so that history whose row is gone is met too. */
  private void check(List<CounterRow> rows, CounterId last) {
    checked += rows.size();
    rows.forEach(row -> tallies.put(row.id(), new Tally(row)));
    scans.history(checkedUpTo, last, rows, this);
    tallies.values().stream()
        .filter(tally -> !tally.matchesRow())
        .forEach(tally -> examine(tally.row.id()));
    tallies.clear();
    checkedUpTo = last;
  }

  private void examine(CounterId counter) {
    HoldAudit.Findings holds = wrongHolds.remove(counter);
    Finding.of(scans, counter, holds == null ? HoldAudit.Findings.NONE : holds)
        .filter(finding -> drifted++ < MAX_REPORTED)
        .ifPresent(findings::add);
  }

  @Override
  public boolean visit(LedgerRow.OfHistory row, Page page) {
    return requireNonNull(tallies.get(row.counter())).visit(row, page);
  }

  @Override
  public void damaged(CounterId counter) {
    requireNonNull(tallies.get(counter)).damaged(counter);
  }

  @Override
  public void unlisted(CounterId counter) {
    examine(counter);
  }
}
