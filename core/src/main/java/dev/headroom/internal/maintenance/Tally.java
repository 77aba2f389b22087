package dev.headroom.internal.maintenance;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Operation;
import dev.headroom.internal.Damage;
import dev.headroom.internal.Micros;
import dev.headroom.internal.format.DetailsFormat;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Figures;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.model.State;
import dev.headroom.internal.model.Unrecorded;
import dev.headroom.internal.scan.Scans;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.LedgerRow;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** What a counter's history adds up to, page by page. */
final class Tally implements Scans.PageVisitor {
  /** Past the version of any real row, so that all history counts. */
  private static final long MISSING = 1L << 42;

  final CounterRow row;
  private Figures sum;

  /** What the sum lacks, and since when: see {@link Unrecorded}. */
  private Figures lacking = Figures.NONE;

  private long lackingSince = Micros.NEVER;

  /** How the row stood after the last entry, and its range since it was last changed by hand. */
  private Figures recorded = Figures.NONE;

  private Figures lowest = Figures.NONE;
  private Figures highest = Figures.NONE;
  private BigDecimal floor = ZERO;
  private Page.RowState last = Page.RowState.NONE;

  /** Stock opens at zero. A limit opens at whatever its first page, or else its row, says. */
  private boolean opened;

  private boolean damaged;
  private boolean hasEntries;
  private List<Part> parts = List.of();
  private long lastVersion;
  private long lastWrittenAt;
  private String lastRequestId = "";

  Tally(CounterRow row) {
    this.row = row;
    opened = row.id().isStock();
    sum = new Figures(opened ? ZERO : row.limit(), ZERO);
  }

  /** Stands for a row that has been deleted. */
  static CounterRow missingRow(CounterId counter) {
    return CounterRow.empty(counter, Micros.NEVER).with(ZERO, MISSING);
  }

  static boolean isMissing(CounterRow row) {
    return row.version() == MISSING;
  }

  void add(Page page) {
    lastVersion = LedgerRow.OfHistory.versionAt(page.position());
    parts = page.isCarriedForward() ? page.parts() : Part.plus(parts, page.parts());
    last = page.rowState();
    // A repair that has restored a bucket could not refill it.
    if (page.isCarriedForward()
        || page.entries().stream().anyMatch(entry -> entry.operation() != Operation.REPAIR)) {
      lastWrittenAt = page.at();
    }
    hasEntries |= !page.isCarriedForward();
    if (page.isCarriedForward()) {
      sum = page.opening();
      floor = page.rowState().floor();
      lacking = Figures.NONE;
    } else if (!opened) {
      sum = new Figures(page.limit(), sum.used());
    }
    opened = true;
    if (!page.opening().equals(recorded)) {
      recorded = page.opening();
      lowest = recorded;
      highest = recorded;
    }
    // The marks are those of the transaction's end, which a full page may not reach.
    boolean knowsFloor = page.entries().size() < Page.MAX_ENTRIES;
    boolean counted = false;
    boolean setsFloor = false;
    boolean repaired = false;
    Figures lackedBefore = lacking;
    for (Entry entry : page.entries()) {
      add(entry);

      Operation operation = entry.operation();
      counted = operation != Operation.REPAIR && (counted || isCountOfThisRow(entry));
      setsFloor |= operation == Operation.SET_FLOOR;
      repaired |= operation == Operation.REPAIR;
    }
    BigDecimal floorDrift = knowsFloor ? page.rowState().floor().subtract(floor) : ZERO;
    if (setsFloor || repaired) {
      floor = floor.add(floorDrift);
      lacking = lacking.minus(new Figures(repaired ? ZERO : floorDrift, ZERO));
      floorDrift = ZERO;
    }
    if (counted) {
      // On hand stays as counted, while used and the floor go back to their history.
      Figures drift = recorded.minus(sum);
      lacking = new Figures(drift.limit().add(floorDrift).subtract(drift.used()), ZERO);
    }
    lackingSince = lacking.equals(lackedBefore) ? lackingSince : page.at();
  }

  private void add(Entry entry) {
    lastRequestId = entry.requestId().isEmpty() ? lastRequestId : entry.requestId();
    recorded = entry.appliedTo(recorded);
    lowest = lowest.min(recorded);
    highest = highest.max(recorded);
    if (entry.operation() == Operation.REPAIR) {
      // Retention may have carried forward what the repair records, so its own amount is no guide.
      sum = entry.change().equals(Figures.NONE) ? sum : sum.plus(lacking);
      lacking = Figures.NONE;
      return;
    }
    sum = sum.plus(entry.change());
    switch (entry.operation()) {
      case SET_LIMIT, CLEAR_LIMIT -> sum = new Figures(recorded.limit(), sum.used());
      case SET_FLOOR -> floor = floor.subtract(entry.limitChange());
      case RESET -> lacking = new Figures(ZERO, recorded.used().subtract(sum.used()));
      default -> {}
    }
  }

  /** A count whose level was read before a change by hand has not corrected that change. */
  private boolean isCountOfThisRow(Entry entry) {
    if (!(entry.detail() instanceof Entry.Counted counted)) {
      return entry.operation() == Operation.RECOUNT;
    }
    Figures from = counted.from();
    return from == null ? counted.onHand() != null : from.max(lowest).min(highest).equals(from);
  }

  /** Returns what the row should say. */
  BigDecimal limit() {
    return sum.plus(lacking).limit();
  }

  BigDecimal used() {
    return sum.plus(lacking).used();
  }

  Unrecorded unrecorded() {
    return new Unrecorded(
        lacking,
        Part.plus(rightParts(), Part.negated(parts)),
        lacking.equals(Figures.NONE) ? Micros.NEVER : lackingSince);
  }

  /** A reset cannot record the end of rolling parts that the row had lost by then. */
  List<Part> rightParts() {
    return row.id().isRolling() && Part.sum(parts).compareTo(used()) != 0
        ? storedParts().filter(stored -> Part.sum(stored).compareTo(used()) == 0).orElse(parts)
        : parts;
  }

  Page.RowState rowState() {
    return new Page.RowState(
        floor, last.overridden(), last.resets(), last.withheld(), last.state());
  }

  List<Part> parts() {
    return parts;
  }

  long lastVersion() {
    return lastVersion;
  }

  long lastWrittenAt() {
    return lastWrittenAt;
  }

  /** Returns the id of the last entry that has one, or else "". */
  String lastRequestId() {
    return lastRequestId;
  }

  boolean isDamaged() {
    return damaged;
  }

  /** Returns the row's lots or rolling usage, unless they cannot be read. */
  Optional<List<Part>> storedParts() {
    return Damage.ignoring(() -> DetailsFormat.decode(row).parts());
  }

  /** Returns false if the row's details are damaged, or not as its last page left them. */
  boolean hasItsState() {
    return Damage.ignoring(() -> DetailsFormat.decode(row).state())
        .filter(stored -> last.state().equals(State.NONE) || stored.follows(last.state()))
        .isPresent();
  }

  @Override
  public boolean visit(LedgerRow.OfHistory stored, Page page) {
    add(page);
    return true;
  }

  @Override
  public void damaged(CounterId counter) {
    damaged = true;
  }

  boolean matchesRow() {
    // Of two purges at once, one may write the totals of a window that the other has deleted.
    if (isMissing(row) && row.id().hasWindows() && !hasEntries) {
      return true;
    }
    return !damaged
        && lacking.equals(Figures.NONE)
        && sum.equals(new Figures(row.limit(), row.used()))
        && floor.compareTo(row.floor()) == 0
        && storedParts().equals(Optional.of(parts))
        && hasItsState();
  }
}
