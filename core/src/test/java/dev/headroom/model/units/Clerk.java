package dev.headroom.model.units;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Headroom;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Shortfall;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * Makes one random write, moves the same units in the {@link Shop}, and compares the verdict. The
 * call always comes first, so one that throws leaves the shop as it was.
 */
abstract class Clerk {

  /** What a clerk works with. The id is for the one request that it may make. */
  record Desk(
      Shop shop,
      Headroom headroom,
      RandomGenerator dice,
      String id,
      Catalog catalog,
      Consumer<String> transcript) {}

  final Shop shop;
  final Headroom headroom;
  final RandomGenerator dice;
  final String id;
  final Catalog catalog;
  final Figures figures;

  /** The places that the write moved, of those that a read can name. */
  final List<Place> written = new ArrayList<>();

  private final Consumer<String> transcript;

  Clerk(Desk desk) {
    shop = desk.shop();
    headroom = desk.headroom();
    dice = desk.dice();
    id = desk.id();
    catalog = desk.catalog();
    figures = new Figures(shop, catalog);
    transcript = desk.transcript();
  }

  abstract void write();

  /** Expects that the write was applied, and did to these places what the change does. */
  void applied(Outcome outcome, Collection<Place> places, Runnable change) {
    Map<Place, Count> before = new LinkedHashMap<>();
    places.forEach(place -> before.put(place, shop.room.count(place)));
    change.run();
    written.addAll(figures.compareMovements(headroom, outcome, before));
    written.retainAll(shop.places(Goods.ALL));
  }

  static void rejected(Outcome outcome, Reason reason) {
    assertThat(outcome).as("verdict").isEqualTo(new Outcome.Rejected(reason, List.of(), false));
  }

  /** Expects that the write did not fit, and returns its shortfalls. */
  static List<Shortfall> insufficient(Outcome outcome) {
    assertThat(outcome).as("verdict").isInstanceOf(Outcome.Rejected.class);
    assertThat(((Outcome.Rejected) outcome).reason()).isEqualTo(Reason.INSUFFICIENT);
    return ((Outcome.Rejected) outcome).shortfalls();
  }

  /** Returns whether there is room for so many more units, and expects a refusal if not. */
  boolean fits(Outcome outcome, Map<Place, Long> more) {
    Map<Place, Long> lacking = new LinkedHashMap<>(more);
    lacking.entrySet().removeIf(each -> each.getValue() <= shop.room.count(each.getKey()).free());
    if (!lacking.isEmpty()) {
      figures.compareShortfalls(insufficient(outcome), lacking);
    }
    return lacking.isEmpty();
  }

  Outcome told(String call, Outcome outcome) {
    transcript.accept(
        "  %s: %s: %s"
            .formatted(id, call, outcome instanceof Outcome.Rejected no ? no.reason() : "applied"));
    return outcome;
  }

  <T> T any(List<T> choices) {
    return choices.get(dice.nextInt(choices.size()));
  }

  <T> T recent(List<T> all) {
    return any(all.subList(Math.max(0, all.size() - 4), all.size()));
  }

  /** Returns up to so many different places of these goods. */
  List<Place> anyPlaces(List<Goods> goods, int count) {
    List<Place> places = shop.places(goods);
    return dice.ints(0, places.size())
        .distinct()
        .limit(Math.min(count, places.size()))
        .mapToObj(places::get)
        .toList();
  }

  Map<Place, Long> anyLines() {
    Map<Place, Long> units = new LinkedHashMap<>();
    do {
      units.put(any(shop.places(Goods.ALL)), dice.nextLong(1, 5));
    } while (dice.nextInt(3) == 0);
    return units;
  }
}
