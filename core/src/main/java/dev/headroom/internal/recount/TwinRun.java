package dev.headroom.internal.recount;

import static java.math.BigDecimal.ZERO;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.Operation;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Count;
import dev.headroom.internal.model.LevelMark;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.stock.Holder;
import dev.headroom.internal.stock.Piece;
import dev.headroom.internal.stock.Shelf;
import dev.headroom.internal.stock.Withdrawal;
import dev.headroom.spi.LedgerRow;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes a timeline's calls again on a {@link Twin}, with each count at its own moment. */
final class TwinRun {
  final Twin twin;
  private final Item item;
  private final Calls calls;
  private final Deque<List<Count>> due = new ArrayDeque<>();
  private final Set<Count> toCompare;
  private final Map<Count, Count> compared = new HashMap<>();
  private final Set<Count> ofUnknownLots = new HashSet<>();

  /** Captures and confirms of the next count's very instant, which may be before it or after. */
  private final List<Event.Sale> tied = new ArrayList<>();

  private @Nullable Cancelled cancelled;

  private TwinRun(Item item, Twin twin, Set<Count> toCompare) {
    this.item = item;
    this.twin = twin;
    this.toCompare = toCompare;
    calls = new Calls(twin);
  }

  /**
   * Returns nothing if the history does not explain the item.
   *
   * @param toCompare the counts whose differences must be worked out again
   */
  static Optional<TwinRun> of(
      Item item, Timeline timeline, List<Count> counts, Set<Count> toCompare) {
    return Twin.of(item, timeline, counts)
        .map(twin -> new TwinRun(item, twin, toCompare))
        .filter(run -> run.run(timeline, counts));
  }

  /** Returns whether it ends with the holds that the item really has. */
  private boolean run(Timeline timeline, List<Count> counts) {
    due.addAll(
        counts.stream()
            .collect(
                Collectors.groupingBy(
                    Count::moment,
                    () -> new TreeMap<>(LevelMark.OLDEST_FIRST),
                    Collectors.toList()))
            .values());
    for (Event event : timeline.events) {
      while (!due.isEmpty() && !isTied(event) && isAfter(event, nextMoment())) {
        count(due.remove());
      }
      if (event instanceof Event.Sale sale && isTied(sale)) {
        tied.add(sale);
      } else {
        calls.make(event);
      }
    }
    while (!due.isEmpty()) {
      count(due.remove());
    }
    calls.passTime(item.now().at());
    return hasTheRealHolds();
  }

  private LevelMark nextMoment() {
    return due.element().get(0).moment();
  }

  /** Expiries, captures and confirms can lie between a version and the time of a level. */
  private static boolean isAfter(Event event, LevelMark moment) {
    boolean goesByTime =
        !(event instanceof Event.Movement movement)
            || movement.entry().operation() == Operation.EXPIRE;
    return event.position() >= LedgerRow.OfHistory.startOf(moment.version() + 1)
        && (!goesByTime || event.time() > moment.at());
  }

  private boolean isTied(Event event) {
    return !due.isEmpty()
        && event instanceof Event.Sale sale
        && sale.time() == nextMoment().at()
        && (!sale.isPlaced()
            || sale.position() >= LedgerRow.OfHistory.startOf(nextMoment().version() + 1));
  }

  private void count(List<Count> counts) {
    Count first = counts.get(0);
    calls.passTime(Math.min(first.moment().at(), item.now().at()));
    List<Event.Sale> after = tiedSalesAfter(first);
    tied.stream().filter(sale -> !after.contains(sale)).forEach(calls::make);
    tied.clear();

    List<Count> found = new ArrayList<>();
    for (Count count : counts) {
      if (count.lot() != Count.WHOLE_ITEM && twin.inventory.shelf().lot(count.lot()).age() == 0) {
        ofUnknownLots.add(count);
      }
      found.add(
          toCompare.contains(count)
              ? count.differingBy(count.counted().subtract(onHand(count)))
              : count);
      compared.put(count, found.get(found.size() - 1));
    }
    List<Piece> units = Difference.of(found, twin.inventory, twin).book(twin.inventory, twin);
    calls.noteLost(Piece.negated(units), first.moment().at());
    after.forEach(
        sale -> {
          if (isTied(sale)) {
            tied.add(sale);
          } else {
            calls.make(sale);
          }
        });
  }

  /** What the level showed as held tells which came before it. The largest are tried first. */
  private List<Event.Sale> tiedSalesAfter(Count count) {
    Function<Event.Sale, BigDecimal> amount =
        sale ->
            Part.sum(sale.units().stream().filter(part -> count.isOf(part.lapsesAt())).toList());
    List<Event.Sale> after = new ArrayList<>(tied);
    BigDecimal soldBefore = tied.isEmpty() ? ZERO : held(count).subtract(count.held());
    for (Event.Sale sale : tied.stream().sorted(comparing(amount).reversed()).toList()) {
      BigDecimal sold = amount.apply(sale);
      if (sold.compareTo(count.held()) > 0
          || (sold.signum() > 0 && sold.compareTo(soldBefore) <= 0)) {
        after.remove(sale);
        soldBefore = soldBefore.subtract(sold);
      }
    }
    return after;
  }

  private BigDecimal held(Count count) {
    return Piece.sum(
        twin.held.keySet().stream()
            .flatMap(hold -> twin.piecesOf(hold, true).stream())
            .filter(piece -> count.isOf(piece.key()))
            .toList());
  }

  private BigDecimal onHand(Count count) {
    Shelf shelf = twin.inventory.shelf();
    return held(count)
        .add(
            count.lot() == Count.WHOLE_ITEM
                ? twin.inventory.spare()
                : shelf.free(shelf.lot(count.lot())));
  }

  /** A hold that is gone without a trace has been confirmed while the history was being read. */
  private boolean hasTheRealHolds() {
    Map<String, Charge> unmatched = new HashMap<>(twin.held);
    for (Holder holder : item.holders().newestFirst()) {
      Charge claim = requireNonNullElse(unmatched.remove(holder.id()), twin.line(ZERO));
      if (claim.amount().compareTo(holder.claim().amount()) != 0) {
        return false;
      }
    }
    unmatched.forEach((hold, claim) -> calls.sell(hold, twin.line(claim.amount())));
    return true;
  }

  /** Returns one of its counts, with the difference that it had at its moment. */
  Count compared(Count count) {
    return requireNonNull(compared.get(count));
  }

  /** Returns whether the count is of a lot that had not yet been delivered at its moment. */
  boolean wasUnknown(Count count) {
    return ofUnknownLots.contains(count);
  }

  /** Returns whether units have been lost to a deadline after the time. */
  boolean hasExpiredSince(long time) {
    return calls.lastExpiry() > time;
  }

  /**
   * What the cancel of a delivery did to the twin.
   *
   * @param reopened the covers that each sale's debts lost
   * @param units the signed units that the twin gained
   */
  record Cancelled(boolean isBlocked, Map<String, List<Piece>> reopened, List<Piece> units) {}

  /** Ends the run with the cancel of a delivery. A later plan gets the same answer. */
  Cancelled cancel(String delivery) {
    if (cancelled == null) {
      Withdrawal withdrawal = calls.withdrawal(delivery, item.now().at());
      cancelled =
          new Cancelled(withdrawal.isBlocked(), withdrawal.coversBySale(), withdrawal.apply());
    }
    return cancelled;
  }
}
