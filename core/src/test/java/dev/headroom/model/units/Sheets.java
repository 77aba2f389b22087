package dev.headroom.model.units;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.StockLevel;
import dev.headroom.model.units.StockClerk.Sheet;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** Reads levels, of now and of the past, and keeps some for later counts. */
final class Sheets {
  private static final Duration HALF_A_STEP = Duration.ofSeconds(15);

  private final Shop shop;
  private final Catalog catalog;
  private final Figures figures;
  private final Map<Goods, Sheet> sheets = new LinkedHashMap<>();
  private final List<Instant> moments = new ArrayList<>();

  Sheets(Shop shop, Catalog catalog) {
    this.shop = shop;
    this.catalog = catalog;
    this.figures = new Figures(shop, catalog);
  }

  List<Sheet> all() {
    return List.copyOf(sheets.values());
  }

  /** Some sheets stay for many steps, so that counts start from old levels too. */
  void read(Headroom headroom, RandomGenerator dice) {
    moments.add(shop.now());
    for (Place place : shop.places(Goods.STOCK)) {
      if (!sheets.containsKey(place.goods()) || dice.nextInt(10) == 0) {
        sheets.put(
            place.goods(),
            new Sheet(place, headroom.level(catalog.counter(place)), shop.room.copy()));
      }
    }
    int back = dice.nextInt(Math.min(moments.size(), dice.nextBoolean() ? 10 : 100));
    Instant asOf =
        moments.get(moments.size() - 1 - back).plus(HALF_A_STEP.multipliedBy(dice.nextInt(-2, 5)));
    try {
      readThePast(headroom, asOf, dice);
    } catch (IllegalArgumentException e) {
      assertThat(asOf).as("%s", e).isBefore(shop.keptSince);
    }
  }

  private void readThePast(Headroom headroom, Instant asOf, RandomGenerator dice) {
    Stockroom then = shop.roomAt(asOf);

    List<Place> places =
        shop.places(Goods.WITHOUT_WINDOWS).stream()
            .filter(place -> isOnRecord(then.pile(place), asOf))
            .toList();
    Map<Counter, StockLevel> levels =
        headroom.levels(places.stream().map(catalog::counter).toList(), asOf);
    for (Place place : places) {
      Counter counter = catalog.counter(place);
      figures.compareLevel(levels.get(counter), place, then.count(place));
      if (counter.isStock() && dice.nextInt(8) == 0) {
        figures.compare(
            "balance at " + asOf, headroom.balance(counter, asOf), place, then.count(place));
        sheets.put(place.goods(), new Sheet(place, levels.get(counter), then));
      }
    }
  }

  /**
   * No record has a limit that nobody had asked for. And these readers know of no retention, which
   * may delete an item that was never received without a trace.
   */
  private boolean isOnRecord(Pile pile, Instant asOf) {
    return pile instanceof Shelf shelf
        ? shelf.restackings > 0 || !asOf.isBefore(shop.keptSince)
        : ((Allowance) pile).granted != null;
  }
}
