package dev.headroom.internal.recount;

import dev.headroom.Operation;
import dev.headroom.internal.model.Count;
import dev.headroom.internal.model.Debt;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.stock.Piece;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** An item's recent past, run again on a {@link Twin}, and what the real item takes from that. */
record Rerun(Item item, Timeline timeline, TwinRun run) {
  /**
   * Runs all after a version again, or more. Returns nothing if that cannot be done.
   *
   * @param counts those that arrive now
   * @param areFinal whether their differences stand, since no other count can change them
   */
  static Optional<Rerun> after(Item item, long version, List<Count> counts, boolean areFinal) {
    long start = Timeline.startOfRerun(item, version);
    Timeline timeline = Timeline.after(item, start).orElse(null);
    if (timeline == null) {
      return Optional.empty();
    }
    Optional<List<Count>> others =
        item.counts(
            timeline
                .entries()
                .filter(entry -> entry.operation() == Operation.RECOUNT)
                .mapToLong(
                    entry ->
                        entry.detail() instanceof Entry.Counted counted ? counted.number() : 0));
    if (others.isEmpty()) {
      return Optional.empty();
    }

    List<Count> all = new ArrayList<>(others.get());
    all.removeIf(count -> count.moment().version() < start);
    // An older count of another lot can change what a lot had. Nothing older changes a whole item.
    Set<Count> toCompare =
        all.stream()
            .filter(count -> count.lot() != Count.WHOLE_ITEM)
            .collect(Collectors.toCollection(HashSet::new));
    toCompare.addAll(areFinal ? List.of() : counts);
    all.addAll(counts);
    return item.rows()
        .runOnce(
            TwinRun.class, timeline.events.size(), () -> TwinRun.of(item, timeline, all, toCompare))
        .map(run -> new Rerun(item, timeline, run));
  }

  /** Returns the number of the oldest debt of the real item that has changed in this time. */
  long firstDebt() {
    return timeline.changes.stream()
        .flatMap(row -> row.claims().stream())
        .mapToLong(Debt::number)
        .filter(number -> number != Piece.DIRECT)
        .reduce(item.inventory().firstDebt(), Math::min);
  }

  /** Returns what the real item gains by becoming like the twin. */
  BigDecimal change() {
    return run.twin.inventory.spare().subtract(item.inventory().spare());
  }

  /** Makes the real item like the twin, and returns the signed units. */
  List<Piece> adopt() {
    run.twin.inventory.cover();
    // A cancel may have reopened debts since the timeline was read.
    var unused = timeline.readChanges();
    return new Adoption(item, run.twin, new PastClaims(item, timeline)).run();
  }
}
