package dev.headroom.model.units;

import dev.headroom.Counter;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.Stock;
import dev.headroom.Window;
import java.util.List;
import java.util.Map;

/** The shop's goods as an application would define them for Headroom. */
final class Catalog {
  private static final Stock SHELF = Stock.named("shelf");
  private static final Limit GIVEN = Limit.named("given").ofGivenAmounts();

  private final Shop shop;
  private final Limit fromFunction;

  Catalog(Shop shop) {
    this.shop = shop;
    this.fromFunction =
        Limit.named("function").of(counter -> shop.granted.get(Goods.FROM_FUNCTION));
  }

  Counter counter(Goods goods) {
    return switch (goods) {
      case SHOES, SOCKS -> SHELF.counter(goods.name());
      case DAILY_CONSTANT ->
          Limit.named("daily").per(Window.day(shop.zone)).of(shop.granted.get(goods)).counter("u");
      case GIVEN -> GIVEN.counter("u").withLimit(shop.granted.get(goods));
      case FROM_FUNCTION -> fromFunction.counter("u");
    };
  }

  List<Line> lines(Map<Place, Long> units) {
    return units.entrySet().stream()
        .map(entry -> counter(entry.getKey().goods()).line(entry.getValue()))
        .toList();
  }
}
