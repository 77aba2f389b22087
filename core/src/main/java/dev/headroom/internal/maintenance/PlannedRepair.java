package dev.headroom.internal.maintenance;

import dev.headroom.Headroom;
import dev.headroom.Outcome;
import dev.headroom.Reconciliation;
import dev.headroom.Repair;
import dev.headroom.internal.Damage;
import dev.headroom.internal.Micros;
import dev.headroom.internal.Settings;
import dev.headroom.internal.Texts;
import dev.headroom.internal.format.DetailsFormat;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.model.Bucket;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Correction;
import dev.headroom.internal.model.Details;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Period;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.ops.RepairOp;
import dev.headroom.internal.scan.Scans;
import dev.headroom.internal.scan.ShortTransactions;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.Edit;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.StoreReader;
import dev.headroom.spi.StoreTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A finding, and the means to mend it. It is no record, whose parts would show in JSON. */
public final class PlannedRepair implements Repair {

  private final Finding finding;
  private final ShortTransactions transactions;
  private final Settings settings;

  /** The view of the counter's tenant. */
  private final TenantView tenant;

  private final Correction correction;

  PlannedRepair(
      Finding finding, ShortTransactions transactions, Settings settings, TenantView tenant) {
    this.finding = finding;
    this.transactions = transactions;
    this.settings = settings;
    this.tenant = tenant;
    this.correction = MisledWrites.correction(finding, transactions.scans(), tenant);
  }

  @Override
  public Reconciliation.Drift drift() {
    return finding.drift(settings.now());
  }

  @Override
  public List<String> steps() {
    List<String> steps = new ArrayList<>(finding.steps());
    String format =
        finding.counter().isStock()
            ? "Add %s to on hand, by which those rows misled a count"
            : "Add %s to used, by which those rows misled a reset";
    correction.parts().forEach(part -> steps.add(format.formatted(part.amount().toPlainString())));
    return steps;
  }

  @Override
  public Outcome apply(String requestId) {
    return apply(requestId, tenant);
  }

  @Override
  public Outcome apply(String requestId, String note) {
    return apply(requestId, tenant.note(note));
  }

  private Outcome apply(String requestId, Headroom view) {
    Texts.checked("requestId", requestId);
    if (finding.tally().isDamaged()) {
      throw new IllegalStateException(
          "The history of "
              + drift().counter()
              + " is damaged. Restore it from a backup, or forget the counter and count it anew");
    }
    // Sales may continue after the plan, but a count, a reset or another repair changes its steps.
    Scans scans = transactions.scans();
    HoldAudit.Findings holds =
        HoldAudit.again(scans, finding.counter(), finding.holds(), settings::now);
    return view.submit(
        Finding.of(scans, finding.counter(), holds)
            .map(fresh -> new PlannedRepair(fresh, transactions, settings, tenant))
            .filter(fresh -> fresh.steps().equals(steps()))
            .map(fresh -> fresh.prepare(requestId))
            .orElseGet(() -> RepairOp.stale(requestId, finding.limitChange())));
  }

  private RepairOp prepare(String requestId) {
    CounterRow row = finding.tally().row;
    long revision =
        finding.needsNewRow() && tenant.request(requestId).isEmpty()
            ? transactions.run(tx -> restoreRow(tx, finding.tally())).revision()
            : row.revision();
    return new RepairOp(
        requestId,
        finding.usedChange(),
        finding.floorChange(),
        finding.limitChange(),
        finding.tally().unrecorded(),
        finding.holds().stray(),
        finding.holds().missing(),
        correction,
        row.recounts() + (finding.isSetBack() ? lostRecounts() : 0),
        revision);
  }

  /**
   * A row that was deleted or set back has lost its number of recounts. Using a number again would
   * make an old level look current, so the row skips more than its history can have had.
   */
  private long lostRecounts() {
    return LedgerRow.OfHistory.startOf(finding.tally().lastVersion());
  }

  /** Changes no amount: the request that follows records those. */
  private CounterRow restoreRow(StoreTransaction tx, Tally tally) {
    CounterId id = withItsZone(tx, tally);
    tx.createCounters(List.of(CounterRow.empty(id, settings.now())));
    CounterRow row = tx.lockCounters(List.of(id)).get(0);
    Period window = id.hasWindows() ? Period.of(row.id()) : null;
    Page.RowState rowState = tally.rowState();
    boolean isBehind = row.version() < tally.lastVersion();
    CounterRow restored =
        new CounterRow(
            row.id(),
            row.limit(),
            row.used(),
            Math.max(row.version(), tally.lastVersion()),
            id.isStock() ? row.revision() + 1 : Math.max(row.revision(), rowState.resets()),
            isBehind ? sourceOf(row, rowState) : row.source(),
            row.limitAt(),
            row.nextDue(),
            window == null ? row.startsAt() : Micros.of(window.start()),
            window == null ? row.resetsAt() : Micros.of(window.end()),
            row.floor(),
            row.recounts() + (isBehind ? lostRecounts() : 0),
            detailsOf(row, tally, isBehind));
    tx.edit(Edit.overwrite(List.of(restored)));
    return restored;
  }

  /**
   * History does not record the zone of a window, but requests do. If the row is gone and no
   * request is left, the window is taken to be in UTC.
   */
  private static CounterId withItsZone(StoreReader reader, Tally tally) {
    CounterId id = tally.row.id();
    if (!id.hasWindows() || id.zone() != null || tally.lastRequestId().isEmpty()) {
      return id;
    }
    return reader
        .request(new RequestId(id.tenant(), tally.lastRequestId()))
        .flatMap(row -> Damage.ignoring(() -> RequestFormat.decode(row)))
        .stream()
        .flatMap(
            request ->
                Stream.concat(
                    request.verdict().effects().stream().map(Verdict.Effect::counter),
                    request.charges().stream().map(Charge::counter)))
        .filter(id::equals)
        .findFirst()
        .orElse(id);
  }

  /** A row that has been written since it was examined is left its own state. */
  private static String detailsOf(CounterRow row, Tally tally, boolean isBehind) {
    Optional<Details> stored = Damage.ignoring(() -> DetailsFormat.decode(row));
    Details details = stored.orElse(Details.NONE);
    if (row.id().isRefilling() && details.bucket() == null) {
      details =
          Details.ofLimit(List.of(), 0, details.spared(), Bucket.lostAt(tally.lastWrittenAt()));
    }
    return stored.isPresent() && !isBehind && row.version() != tally.lastVersion()
        ? row.details()
        : DetailsFormat.encode(details.with(tally.rowState().state(), details.allocated()));
  }

  private static CounterRow.Source sourceOf(CounterRow row, Page.RowState rowState) {
    if (rowState.overridden()) {
      return CounterRow.Source.OVERRIDE;
    }
    return row.source() == CounterRow.Source.OVERRIDE ? CounterRow.Source.CLEARED : row.source();
  }

  @Override
  public String toString() {
    return "Repair of " + drift().counter() + ": " + steps();
  }
}
