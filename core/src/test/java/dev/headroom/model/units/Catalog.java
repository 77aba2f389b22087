package dev.headroom.model.units;

import dev.headroom.Counter;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.Stock;
import dev.headroom.Window;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

/** The shop's goods as an application would define them for Headroom. */
final class Catalog {
  private static final Stock SHELF = Stock.named("shelf");
  private static final Limit GIVEN = Limit.named("given").ofGivenAmounts();
  private static final Window NIGHT = Window.day(ZoneOffset.UTC).startingAt(Shop.NIGHT_ENDS);

  private final Shop shop;
  private final Limit fromFunction;

  Catalog(Shop shop) {
    this.shop = shop;
    this.fromFunction =
        Limit.named("function").of(counter -> shop.granted.get(Goods.FROM_FUNCTION));
  }

  Counter counter(Place place) {
    Goods goods = place.goods();
    return switch (goods) {
      case SHOES, SOCKS, HATS -> SHELF.counter(goods.name());
      case DAILY_CONSTANT -> constant(goods, Window.day(shop.zone));
      case GIVEN -> GIVEN.counter("u").withLimit(shop.granted.get(goods));
      case FROM_FUNCTION -> fromFunction.counter("u");
      case NIGHTLY ->
          constant(goods, NIGHT).at(shop.closingTime(place).orElseThrow().minusSeconds(1));
      case ROLLING -> constant(goods, Window.rolling(Goods.ROLLING_LENGTH));
    };
  }

  private Counter constant(Goods goods, Window window) {
    return Limit.named(goods.name()).per(window).of(shop.granted.get(goods)).counter("u");
  }

  List<Line> lines(Map<Place, Long> units) {
    return units.entrySet().stream()
        .map(entry -> counter(entry.getKey()).line(entry.getValue()))
        .toList();
  }
}
