package dev.headroom.internal.maintenance;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Counter;
import dev.headroom.Line;
import dev.headroom.Operation;
import dev.headroom.RequestRecord;
import dev.headroom.RequestState;
import dev.headroom.Units;
import dev.headroom.internal.Micros;
import dev.headroom.internal.format.DetailsFormat;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.model.Correction;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Figures;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Trait;
import dev.headroom.internal.scan.Scans;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A count and a reset are the two writes that set a figure from the rows of holds. A row that was
 * wrong at that moment has put the figure off by as much. So a repair books the difference between
 * what the write took to be held and what was really held then.
 */
final class MisledWrites implements Scans.PageVisitor {
  /** As many as an item can have lots. */
  private static final int MAX_COUNTS = 1_000;

  /** The level of its moment lacks a late count, and has the later entries of that same instant. */
  private record Count(Entry entry, long moment, boolean wasLate, List<Entry> sameInstant) {}

  /** Newest first: those of lots, back to the last count of the whole item or the last repair. */
  private final Deque<Count> counts = new ArrayDeque<>();

  private Correction.@Nullable Reset reset;
  private @Nullable String lastRepair;

  private MisledWrites() {}

  /** Returns what to book once the finding's rows are right. The view is of its tenant. */
  static Correction correction(Finding finding, Scans scans, TenantView tenant) {
    HoldAudit.Findings wrong = finding.holds();
    if (wrong.equals(HoldAudit.Findings.NONE)
        || finding.tally().isDamaged()
        || finding.needsNewRow()) {
      return Correction.NONE;
    }
    CounterRow row = finding.tally().row;
    MisledWrites writes = new MisledWrites();
    scans.history(row, 0, writes);
    return row.id().isStock()
        ? writes.ofCounts(row.id(), wrong, tenant)
        : writes.ofReset(row, wrong, scans);
  }

  @Override
  public boolean visit(LedgerRow.OfHistory row, Page page) {
    Figures figures = page.opening();
    for (Entry entry : page.entries()) {
      BigDecimal before = figures.used();
      figures = entry.appliedTo(figures);
      reset = reset == null ? null : reset.followedBy(entry, figures.used());
      counts.stream()
          .takeWhile(count -> page.at() <= count.moment)
          .forEach(count -> count.sameInstant.add(entry));
      if (entry.operation() == Operation.REPAIR || entry.requestId().equals(lastRepair)) {
        // The earlier counts have been corrected, and that correction is no count of its own.
        lastRepair = entry.requestId();
        counts.clear();
      } else if (entry.operation() == Operation.RESET) {
        reset = new Correction.Reset(page.at(), before, figures.used(), ZERO, figures.used());
      } else if (entry.operation() == Operation.RECOUNT
          && entry.detail() instanceof Entry.Counted counted
          && counted.number() > 0) {
        if (counted.onHand() != null) {
          counts.clear();
        } else if (counts.size() == MAX_COUNTS) {
          counts.removeLast();
        }
        counts.addFirst(
            new Count(entry, counted.at(), page.at() > counted.at(), new ArrayList<>(0)));
      }
    }
    return true;
  }

  @Override
  public void damaged(CounterId counter) {
    counts.clear();
    reset = null;
  }

  /** A reset has stored what it took each hold to have. */
  private Correction ofReset(CounterRow row, HoldAudit.Findings wrong, Scans scans) {
    Map<String, List<Part>> seen = DetailsFormat.decode(row).spared();
    Map<String, List<Part>> right = new HashMap<>();
    List<Part> change = List.of();
    for (RequestId id :
        Stream.concat(wrong.stray().stream(), wrong.missing().stream())
            .map(HoldRow::request)
            .distinct()
            .toList()) {
      Optional<Request> request =
          scans.read(reader -> reader.request(id)).map(RequestFormat::decode);
      List<Part> had =
          request.stream()
              .flatMap(hold -> hold.holdRows(id).stream())
              .filter(hold -> hold.counter().equals(row.id()))
              .map(hold -> new Part(hold.lapsesAt(), hold.amount()))
              .toList();
      List<Part> saw = seen.getOrDefault(id.text(), List.of());
      boolean isOfFormat2 = saw.isEmpty() && seen.containsKey(id.text());
      if (!saw.equals(had)
          && !isOfFormat2
          && request.filter(any -> changedSinceTheReset(any, row)).isEmpty()) {
        right.put(id.text(), had);
        change = Part.plus(change, Part.plus(had, Part.negated(saw)));
      }
    }
    return new Correction(change, right, reset);
  }

  /** If so, the rows that are wrong now are not those that the reset saw. */
  private boolean changedSinceTheReset(Request request, CounterRow row) {
    // A full confirm locks no counter, and so notes no number of resets.
    return (request.state() == RequestState.CONFIRMED
            && reset != null
            && request.updatedAt() > reset.at())
        || request.charges().stream()
            .anyMatch(
                charge -> charge.counter().equals(row.id()) && charge.resets() >= row.revision());
  }

  /** Each wrong row has misled at most the newest count that included its lot. */
  private Correction ofCounts(CounterId item, HoldAudit.Findings rows, TenantView tenant) {
    List<HoldRow> wrong = new ArrayList<>(rows.missing());
    rows.stray().forEach(row -> wrong.add(row.of(row.lapsesAt(), row.amount().negate(), false)));
    List<Part> change = List.of();
    for (Count count : counts) {
      Optional<RequestRecord> request =
          wrong.isEmpty() ? Optional.empty() : tenant.request(count.entry.requestId());
      for (Line line : request.map(RequestRecord::lines).orElse(List.of())) {
        if (CounterId.seriesOf(item.tenant(), line.counter()).equals(item)) {
          Optional<Long> lot = line.counter().lotName().map(LotInfo::keyOf);
          Predicate<HoldRow> isCounted = row -> lot.isEmpty() || lot.get() == row.lapsesAt();
          change =
              Part.plus(
                  change, ofCount(count, line, wrong.stream().filter(isCounted).toList(), tenant));
          wrong.removeIf(isCounted);
        }
      }
    }
    return new Correction(change, Map.of(), null);
  }

  /**
   * A count stores no holds. But with the signed rows added, the level of its moment must be what
   * was counted.
   */
  private static List<Part> ofCount(Count count, Line line, List<HoldRow> rows, TenantView tenant) {
    BigDecimal restored = rows.stream().map(HoldRow::amount).reduce(ZERO, BigDecimal::add);
    if (restored.signum() == 0) {
      return List.of();
    }
    Counter counter = line.counter();
    Optional<String> name = counter.lotName();
    BigDecimal then;
    try {
      then = tenant.levelWithRows(counter, Micros.toInstant(count.moment), rows).onHand();
    } catch (IllegalArgumentException olderThanTheHistory) {
      return List.of();
    }
    then = count.wasLate ? then.add(onHandChange(count.entry, name)) : then;
    for (Entry later : count.sameInstant) {
      then = then.subtract(onHandChange(later, name));
    }
    // It is 0 if the rows were still right at that moment, and at most what they are wrong by.
    BigDecimal excess =
        then.subtract(line.amount()).max(restored.min(ZERO)).min(restored.max(ZERO));
    long lot =
        moved(count.entry, name)
            .filter(units -> units.amount().signum() == excess.signum())
            .findFirst()
            .map(MisledWrites::keyOf)
            .orElse(name.map(LotInfo::keyOf).orElse(LotInfo.UNDATED));
    return excess.signum() == 0 ? List.of() : List.of(new Part(lot, excess.negate()));
  }

  private static BigDecimal onHandChange(Entry entry, Optional<String> lot) {
    if (Trait.MOVES_HELD.appliesTo(entry.operation()) || entry.operation() == Operation.SET_FLOOR) {
      return ZERO;
    }
    // The units of a sale are listed as what it has used.
    BigDecimal units = moved(entry, lot).map(Units::amount).reduce(ZERO, BigDecimal::add);
    return lot.isEmpty()
        ? entry.limitChange().subtract(entry.usedChange())
        : entry.usedChange().signum() == 0 ? units : units.negate();
  }

  private static Stream<Units> moved(Entry entry, Optional<String> lot) {
    return entry.trace().lots().stream()
        .filter(units -> lot.isEmpty() || units.lotName().equals(lot));
  }

  private static long keyOf(Units units) {
    return units
        .lotName()
        .map(LotInfo::keyOf)
        .orElse(units.expiresAt().map(Micros::of).orElse(LotInfo.UNDATED));
  }
}
