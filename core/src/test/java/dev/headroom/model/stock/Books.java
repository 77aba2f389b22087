package dev.headroom.model.stock;

import static dev.headroom.model.stock.Refusal.refuseIf;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.function.Function.identity;

import dev.headroom.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Rule 7 for one item. It keeps all that has happened to the item, and for each count runs the
 * whole story again on an empty shelf, with every count at its own moment.
 */
final class Books {
  private static final Comparator<Sheet> BY_MOMENT =
      comparingInt(Sheet::minute).thenComparingInt(Sheet::page);

  private final List<Event> story = new ArrayList<>();
  private final List<Count> counts = new ArrayList<>();

  /** A copy of the shelf after each change, as it was recorded at the time. */
  private final List<Shelf> pages = new ArrayList<>();

  private int sheets;

  /** One of the {@link Effects}, and when it happened. */
  record Event(int minute, Consumer<Shelf> effect) {}

  /**
   * A count that has begun.
   *
   * @param events how many events came before its moment
   * @param page the last page that its moment includes
   * @param serial higher for a level that was read later
   */
  record Sheet(Target target, int minute, int events, int page, int serial) {}

  private static final class Count {
    final Sheet sheet;
    final int counted;
    boolean differed;

    Count(Sheet sheet, int counted) {
      this.sheet = sheet;
      this.counted = counted;
    }
  }

  /** Adds the events of an applied call or of a deadline, which led to this shelf. */
  void record(List<Event> events, Shelf shelf) {
    story.addAll(events);
    if (pages.isEmpty() || !at(shelf.now).contents(identity()).equals(shelf.contents(identity()))) {
      pages.add(shelf.copy());
    }
  }

  Shelf at(int minute) {
    return pages.get(pageAt(minute));
  }

  Sheet begin(Target target, int minute) {
    int events = (int) story.stream().filter(event -> event.minute() <= minute).count();
    return new Sheet(target, minute, events, pageAt(minute), ++sheets);
  }

  /** The rules do not say whether, of two levels of one moment, the one read later is newer. */
  boolean isUndecided(Sheet sheet) {
    return counts.stream()
        .filter(other -> areOfOneMoment(other.sheet, sheet) && !other.sheet.equals(sheet))
        .anyMatch(
            other ->
                other.sheet.page() != sheet.page()
                    || other.differed == (other.sheet.serial() < sheet.serial()));
  }

  /** Within one instant, a capture or a confirm does not part two moments. */
  private boolean areOfOneMoment(Sheet one, Sheet other) {
    List<Shelf> between =
        pages.subList(Math.min(one.page(), other.page()), Math.max(one.page(), other.page()) + 1);
    return one.minute() == other.minute()
        && between.stream().map(page -> page.contents(Books::owner)).distinct().count() == 1;
  }

  private static Place owner(Place place) {
    return place.isClaim() ? place.sold() : place;
  }

  /** Rule 7 allows such a count to be stale, but does not demand it. */
  boolean hasALotExpiredSince(Sheet sheet, Shelf shelf) {
    return shelf.hasALotExpiredSince(pages.get(sheet.page()), sheet.minute());
  }

  /** Returns the shelf as it would be now, had this count been applied at its moment. */
  Shelf apply(Sheet sheet, int counted, int now) {
    String lot = sheet.target().lot();
    refuseIf(!at(now).knows(lot), Reason.UNKNOWN_LOT);
    refuseIf(counts.stream().anyMatch(other -> overrules(other, sheet)), Reason.STALE_LEVEL);
    // A count of 0 agrees with a lot that had not arrived yet.
    refuseIf(counted != 0 && !pages.get(sheet.page()).knows(lot), Reason.UNKNOWN_LOT);
    Count newest = new Count(sheet, counted);
    counts.add(newest);
    counts.sort(
        comparing(count -> count.sheet, comparingInt(Sheet::events).thenComparing(BY_MOMENT)));

    Shelf shelf = runAgain(newest);
    shelf.now = now;
    pages.add(shelf.copy());
    return shelf;
  }

  /** What the result shows as moved is what the newest count lost or found at its moment. */
  private Shelf runAgain(Count newest) {
    Shelf shelf = new Shelf();
    Map<String, Integer> moved = Map.of();
    int played = 0;
    for (Count count : counts) {
      play(story.subList(played, count.sheet.events()), shelf);
      played = count.sheet.events();
      String lot = count.sheet.target().lot();
      int onHand = shelf.onHand(lot);
      shelf.moved.clear();
      play(List.of(new Event(count.sheet.minute(), Effects.count(lot, count.counted))), shelf);
      if (count == newest) {
        newest.differed = count.counted != onHand;
        moved = Map.copyOf(shelf.moved);
      }
      shelf.tidy();
    }
    play(story.subList(played, story.size()), shelf);
    shelf.moved.clear();
    shelf.moved.putAll(moved);
    return shelf;
  }

  private static void play(List<Event> events, Shelf shelf) {
    for (Event event : events) {
      shelf.now = event.minute();
      event.effect().accept(shelf);
    }
  }

  private static boolean overrules(Count other, Sheet sheet) {
    int order = BY_MOMENT.compare(other.sheet, sheet);
    return other.sheet.target().overlaps(sheet.target())
        && (order > 0 || (order == 0 && other.differed));
  }

  private int pageAt(int minute) {
    return (int) pages.stream().filter(page -> page.now <= minute).count() - 1;
  }
}
