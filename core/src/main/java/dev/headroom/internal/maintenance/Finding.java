package dev.headroom.internal.maintenance;

import dev.headroom.Balance;
import dev.headroom.Reconciliation;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.Micros;
import dev.headroom.internal.TenantNames;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.model.Unrecorded;
import dev.headroom.internal.scan.Scans;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerRow;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * How one counter differs from the ledger.
 *
 * @param tally its row and what its history adds up to
 * @param isSetBack whether its row is gone, or older than its history
 * @param holds its rows of holds that are wrong
 */
record Finding(Tally tally, boolean isSetBack, HoldAudit.Findings holds) {

  /**
   * Examines one counter. Retention may fold or delete pages between the read of a row and the read
   * of its history, so a difference must be seen twice.
   */
  static Optional<Finding> of(Scans scans, CounterId counter, HoldAudit.Findings holds) {
    Finding first = look(scans, counter, holds);
    Finding second = first.tally.matchesRow() ? first : look(scans, counter, holds);
    return second.tally.matchesRow() && holds.equals(HoldAudit.Findings.NONE)
        ? Optional.empty()
        : Optional.of(second);
  }

  private static Finding look(Scans scans, CounterId counter, HoldAudit.Findings holds) {
    CounterRow row = rowOf(scans, counter);
    // A page that is ahead of the row even after it has been seen is not just a newer commit.
    boolean isSetBack =
        Tally.isMissing(row)
            || scans
                .read(
                    reader ->
                        reader.pages(
                            counter, LedgerRow.OfHistory.startOf(row.version() + 1), false, 1))
                .stream()
                .anyMatch(page -> page.version() > rowOf(scans, counter).version());
    Tally tally = new Tally(row);
    scans.history(isSetBack ? Tally.missingRow(counter) : row, 0, tally);
    return new Finding(tally, isSetBack, holds);
  }

  private static CounterRow rowOf(Scans scans, CounterId counter) {
    return scans.read(reader -> reader.counters(List.of(counter))).stream()
        .findAny()
        .orElse(Tally.missingRow(counter));
  }

  CounterId counter() {
    return tally.row.id();
  }

  Reconciliation.Drift drift(long now) {
    Optional<Instant> resetsAt = Micros.unlessNever(tally.row.resetsAt());
    return new Reconciliation.Drift(
        TenantNames.given(counter().tenant()),
        DefinedCounter.of(counter(), false, now, now),
        new Balance(tally.limit(), tally.used(), resetsAt),
        new Balance(tally.row.limit(), tally.row.used(), resetsAt));
  }

  /** Returns whether the row must be put in order before any request can use it. */
  boolean needsNewRow() {
    return isSetBack || !tally.hasItsState();
  }

  BigDecimal usedChange() {
    return Amounts.plain(tally.used().subtract(tally.row.used()));
  }

  BigDecimal floorChange() {
    return Amounts.plain(tally.rowState().floor().subtract(tally.row.floor()));
  }

  Charge limitChange() {
    List<Part> parts =
        tally.rightParts().stream().filter(part -> part.amount().signum() > 0).toList();
    return new Charge(
        counter(),
        tally.limit().subtract(tally.row.limit()),
        counter().hasWindows(),
        Part.plus(parts, Part.negated(tally.storedParts().orElse(List.of()))),
        0);
  }

  /** They speak of differences, which sales meanwhile leave as they are. */
  List<String> steps() {
    if (tally.isDamaged()) {
      return List.of();
    }
    List<String> steps = new ArrayList<>();
    if (needsNewRow()) {
      steps.add("Restore the counter's row");
    }
    Charge limit = limitChange();
    if (usedChange().signum() != 0) {
      steps.add(add(usedChange(), "used"));
    }
    if (!limit.isZero()) {
      steps.add(add(limit.amount(), "the limit"));
    }
    if (floorChange().signum() != 0) {
      steps.add(add(floorChange(), "the floor"));
    }
    limit
        .parts()
        .forEach(
            part ->
                steps.add(
                    add(
                        part.amount(),
                        LotInfo.isNamed(part.lapsesAt())
                            ? "the named lot with the key " + part.lapsesAt()
                            : "what lapses at " + Micros.toInstant(part.lapsesAt()))));
    Unrecorded lacking = tally.unrecorded();
    if (!lacking.equals(Unrecorded.NONE)) {
      steps.add(
          "Keep what a later write has set, and record %s of the limit and %s of used in the history"
              .formatted(
                  lacking.change().limit().toPlainString(),
                  lacking.change().used().toPlainString()));
    }
    holds.stray().forEach(row -> steps.add("Delete " + describe(row)));
    holds.missing().forEach(row -> steps.add("Restore " + describe(row)));
    return steps;
  }

  private static String add(BigDecimal amount, String what) {
    return "Add %s to %s".formatted(amount.toPlainString(), what);
  }

  private static String describe(HoldRow row) {
    return "the row by which '%s' holds %s until %s"
        .formatted(
            row.request(),
            row.amount().toPlainString(),
            Micros.unlessNever(row.expiresAt()).map(Instant::toString).orElse("it is shipped"));
  }
}
