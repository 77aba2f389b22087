package dev.headroom.internal.recount;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.internal.Micros;
import dev.headroom.internal.format.StockFormat;
import dev.headroom.internal.model.Count;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Figures;
import dev.headroom.internal.model.LevelMark;
import dev.headroom.internal.stock.Inventory;
import dev.headroom.internal.stock.Piece;
import dev.headroom.internal.stock.Shelf;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides the counts of one item in one recount. Where nothing since their moment can matter, their
 * differences are booked on the item as it is. Otherwise it takes a {@link Rerun}.
 */
public final class Counting {
  /** A level that is so many recounts old is stale. */
  private static final int MAX_RECOUNTS_SINCE = 10_000;

  private final Item item;
  private final Inventory inventory;
  private List<Count> counts;
  private BigDecimal change = ZERO;
  private Supplier<List<Piece>> booking = List::of;

  /** Why one of the counts cannot be applied. */
  public record Rejection(Reason reason, Count count) {
    static Rejection stale(Count count) {
      return new Rejection(Reason.STALE_LEVEL, count);
    }
  }

  /** Each count has the difference from its own level. */
  public Counting(Item item, List<Count> counts) {
    this.item = item;
    this.counts = counts;
    inventory = item.inventory();
  }

  /** Works the counts out, and changes nothing yet. */
  public Optional<Rejection> decide() {
    LevelMark now = item.now();
    List<Count> corrections = List.of();
    for (Count count : counts) {
      LevelMark then = count.moment();
      long since = now.recounts() - then.recounts();
      if (since < 0 || since > MAX_RECOUNTS_SINCE || then.version() > now.version()) {
        return Optional.of(Rejection.stale(count));
      }
      List<Count> others =
          item.counts(LongStream.rangeClosed(then.recounts() + 1, now.recounts())).orElse(null);
      if (others == null || others.stream().anyMatch(other -> overrules(other, count))) {
        return Optional.of(Rejection.stale(count));
      }
      List<Count> differing = others.stream().filter(Count::differs).toList();
      corrections = differing.size() > corrections.size() ? differing : corrections;
    }
    if (corrections.isEmpty() && (counts.stream().noneMatch(Count::differs) || isPrompt())) {
      return bookAsTheyAre();
    }

    // An item without lots has only counts of the whole, whose differences add up.
    BigDecimal corrected =
        corrections.stream().map(Count::difference).reduce(ZERO, BigDecimal::add);
    Count whole = counts.get(0).differingBy(counts.get(0).difference().subtract(corrected));
    boolean staysPlain =
        inventory.isPlain() && inventory.spare().add(whole.difference()).signum() >= 0;
    long oldest = counts.stream().mapToLong(count -> count.moment().version()).min().orElseThrow();
    Optional<Rerun> rerun =
        staysPlain
            ? Optional.empty()
            : Rerun.after(item, oldest, counts, corrections.isEmpty() && counts.size() == 1);
    if (rerun.isPresent()) {
      return bookBy(rerun.get());
    } else if (inventory.hasLots()) {
      return Optional.of(Rejection.stale(counts.get(0)));
    }
    counts = List.of(whole);
    return bookAsTheyAre();
  }

  private static boolean overrules(Count other, Count count) {
    int order = LevelMark.OLDEST_FIRST.compare(other.moment(), count.moment());
    return other.overlaps(count) && (order > 0 || (order == 0 && other.differs()));
  }

  /** Returns whether the item is still as the levels showed it. */
  private boolean isPrompt() {
    List<Entry> unwritten =
        item.newPages().get().stream().flatMap(page -> page.entries().stream()).toList();
    return counts.stream()
        .allMatch(
            count ->
                count.moment().version() == item.now().version()
                    && unwritten.stream()
                        .allMatch(
                            entry ->
                                entry.operation() == Operation.EXPIRE
                                    && entry.due() <= count.moment().at())
                    && findsTheSameHolds(count));
  }

  /** A capture or a confirm makes no new version. Only a loss beyond the free units can notice. */
  private boolean findsTheSameHolds(Count count) {
    Shelf shelf = inventory.shelf();
    boolean isWhole = count.lot() == Count.WHOLE_ITEM;
    BigDecimal free = isWhole ? shelf.sum() : shelf.free(shelf.lot(count.lot()));
    boolean needsHolds =
        count.difference().signum() > 0
            ? isWhole && inventory.hasLots()
            : free.add(count.difference()).signum() < 0;
    return !needsHolds
        || item.holders().newestFirst().stream()
                .flatMap(holder -> inventory.piecesOf(holder.claim(), true).stream())
                .filter(piece -> count.isOf(piece.key()))
                .map(Piece::amount)
                .reduce(ZERO, BigDecimal::add)
                .compareTo(count.held())
            == 0;
  }

  /** Takes the differences as they are, whatever has happened since. */
  public Optional<Rejection> bookAsTheyAre() {
    Shelf shelf = inventory.shelf();
    Difference difference = Difference.of(counts, inventory, item.holders());
    change = difference.sum();
    booking = () -> difference.book(inventory, item.holders());
    return difference.found().stream()
        .filter(piece -> shelf.hasExpired(requireNonNull(piece.lot()), item.now().at()))
        .flatMap(piece -> counts.stream().filter(count -> count.isOf(piece.key())))
        .map(Rejection::stale)
        .findFirst();
  }

  private Optional<Rejection> bookBy(Rerun rerun) {
    for (Count count : counts) {
      if (count.differs() && rerun.run().wasUnknown(count)) {
        return Optional.of(new Rejection(Reason.UNKNOWN_LOT, count));
      }
    }
    counts = counts.stream().map(rerun.run()::compared).toList();
    if (counts.stream().anyMatch(Count::differs)) {
      change = rerun.change();
      booking = rerun::adopt;
    }
    return counts.stream()
        .filter(count -> count.differs() && rerun.run().hasExpiredSince(count.moment().at()))
        .map(Rejection::stale)
        .findFirst();
  }

  /** Returns what the counts add to the item. */
  public BigDecimal change() {
    return change;
  }

  /** Returns the detail of their entry in the history. */
  public Entry.Counted detail(@Nullable Figures from) {
    Count first = counts.get(0);
    return new Entry.Counted(
        from,
        item.now().recounts() + 1,
        counts.stream().mapToLong(count -> count.moment().at()).max().orElseThrow(),
        first.lot() == Count.WHOLE_ITEM ? first.counted() : null,
        counts.stream()
            .filter(Count::differs)
            .mapToLong(count -> count.moment().version())
            .min()
            .orElse(Micros.NEVER));
  }

  /** Books the counts, and returns the signed units. */
  public List<Piece> book() {
    return booking.get();
  }

  /** Keeps the counts for those that arrive later. */
  public void remember() {
    item.rows()
        .put(
            StockFormat.countKey(item.id(), item.now().recounts() + 1),
            StockFormat.encodeCounts(counts));
  }
}
