package dev.headroom.model.stock;

import static dev.headroom.model.stock.Times.times;
import static dev.headroom.model.stock.Warehouse.lotsFirst;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * What applied calls do to one item's shelf. An effect is never rejected, and chooses its units
 * only when it runs. So a story that is run again keeps its verdicts and amounts, and may take
 * other lots. A line that finds too few units of its named lot takes the rest as a line of the
 * item.
 */
final class Effects {
  private Effects() {}

  static Consumer<Shelf> receive(String delivery, List<Label> units) {
    return shelf -> shelf.deliveries.receive(delivery, units);
  }

  static Consumer<Shelf> claim(Place place, List<Amount> lines) {
    return eachUnit(lines, (shelf, lot) -> shelf.claim(place, shelf.free(lot) > 0 ? lot : ""));
  }

  static Consumer<Shelf> giveBack(Place place, List<Amount> lines) {
    return eachUnit(lines, (shelf, lot) -> shelf.giveBack(place, ifIn(shelf, place, lot)));
  }

  static Consumer<Shelf> giveBackAll(Place place) {
    return shelf -> times(shelf.count("", place::equals), () -> shelf.giveBack(place, ""));
  }

  static Consumer<Shelf> shift(Place from, Place to, List<Amount> lines) {
    return eachUnit(lines, (shelf, lot) -> shelf.shift(from, ifIn(shelf, from, lot), to));
  }

  static Consumer<Shelf> lose(List<Amount> lines) {
    return eachUnit(lines, (shelf, lot) -> shelf.lose(shelf.onHand(lot) > 0 ? lot : ""));
  }

  /** Makes a hold have exactly these lines. */
  static Consumer<Shelf> resize(Place hold, List<Amount> lines) {
    return shelf -> claim(hold, trim(shelf, hold, lines)).accept(shelf);
  }

  /** Gives back what the hold has beyond these lines, and returns what it still needs of them. */
  static List<Amount> trim(Shelf shelf, Place hold, List<Amount> lines) {
    Place aside = new Place(Place.Kind.HELD, "aside", 0);
    List<Amount> missing = new ArrayList<>();
    for (Amount line : lotsFirst(lines)) {
      int kept = Math.min(line.units(), shelf.count(line.lot(), hold::equals));
      times(kept, () -> shelf.shift(hold, line.lot(), aside));
      missing.add(new Amount(line.target(), line.units() - kept));
    }
    giveBackAll(hold).accept(shelf);
    times(shelf.count("", aside::equals), () -> shelf.shift(aside, "", hold));
    return missing;
  }

  /** Notes what a retake would take: the lots asked for by name that it has, and the rest. */
  static Consumer<Shelf> expire(Place hold, String item, List<Amount> askedByName) {
    return shelf -> {
      List<Amount> lines = new ArrayList<>();
      int rest = shelf.count("", hold::equals);
      for (Amount asked : askedByName) {
        int units = Math.max(0, Math.min(asked.units(), shelf.count(asked.lot(), hold::equals)));
        lines.add(new Amount(asked.target(), units));
        rest -= units;
      }
      lines.add(new Amount(Target.whole(item), rest));
      shelf.expiredHolds.put(hold, lines);
      giveBackAll(hold).accept(shelf);
    };
  }

  static Consumer<Shelf> retake(Place hold) {
    return shelf -> claim(hold, shelf.expiredHolds.get(hold)).accept(shelf);
  }

  /** Rules 5 and 6. */
  static Consumer<Shelf> count(String lot, int counted) {
    return shelf -> {
      int difference = counted - shelf.onHand(lot);
      times(-difference, () -> shelf.lose(lot));
      Label surplus = shelf.lotForSurplus(lot);
      times(difference, () -> shelf.receive(surplus));
    };
  }

  private static Consumer<Shelf> eachUnit(List<Amount> lines, BiConsumer<Shelf, String> effect) {
    return shelf ->
        lotsFirst(lines)
            .forEach(line -> times(line.units(), () -> effect.accept(shelf, line.lot())));
  }

  private static String ifIn(Shelf shelf, Place place, String lot) {
    return shelf.count(lot, place::equals) > 0 ? lot : "";
  }
}
