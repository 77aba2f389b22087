package dev.headroom.model.units;

import static dev.headroom.RequestState.APPLIED;
import static dev.headroom.RequestState.HELD;

import dev.headroom.Demand;
import dev.headroom.Draw;
import dev.headroom.Outcome;
import dev.headroom.RequestState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Takes a new order. */
final class SalesClerk extends Clerk {
  private static final List<Duration> TTLS =
      Stream.of("PT30S", "PT1M", "PT2M", "PT10M", "PT8H").map(Duration::parse).toList();

  SalesClerk(Desk desk) {
    super(desk);
  }

  @Override
  void write() {
    switch (dice.nextInt(10)) {
      case 0, 9 -> charge();
      case 1 -> consume();
      case 2, 3, 4 -> take(APPLIED);
      default -> take(HELD);
    }
  }

  private void charge() {
    Map<Place, Long> units = anyLines();
    Outcome outcome = told("charge " + units, headroom.charge(id, catalog.lines(units)));
    units.keySet().forEach(shop::meetGrant);
    fill(file(outcome, shop.now()), APPLIED, units);
  }

  private void consume() {
    Map<Place, Long> units = anyLines();
    Outcome outcome = told("consume " + units, headroom.consume(catalog.lines(units)));
    units.keySet().forEach(shop::meetGrant);
    if (fits(outcome, units)) {
      fill(new Order(null, outcome, shop.now(), shop.now()), APPLIED, units);
    }
  }

  private void take(RequestState state) {
    int drawCount = dice.nextInt(3) == 0 ? dice.nextInt(1, 3) : 0;
    Map<Place, Long> units = drawCount > 0 && dice.nextBoolean() ? Map.of() : anyLines();
    List<Map.Entry<Draw, List<Place>>> draws =
        Stream.generate(this::anyDraw).limit(drawCount).toList();
    // Draws are listed first, and must still be served last.
    List<Demand> demands = new ArrayList<>();
    draws.forEach(draw -> demands.add(draw.getKey()));
    demands.addAll(catalog.lines(units));
    Duration ttl = any(TTLS);
    String what = units + (draws.isEmpty() ? "" : " " + draws);
    Outcome outcome =
        state == HELD
            ? told("reserve " + ttl + what, headroom.reserve(id, ttl, demands))
            : told("deduct " + what, headroom.deduct(id, demands));

    units.keySet().forEach(shop::meetGrant);
    draws.forEach(draw -> draw.getValue().forEach(shop::meetGrant));
    Picker picker = new Picker(shop.room, units);
    draws.forEach(draw -> picker.draw(draw.getKey(), draw.getValue()));
    Order order = file(outcome, shop.now().plus(ttl));
    if (picker.lacking.isEmpty()) {
      fill(order, state, picker.picked);
    } else {
      figures.compareShortfalls(insufficient(outcome), picker.lacking);
    }
  }

  private Map.Entry<Draw, List<Place>> anyDraw() {
    List<Place> sources = anyPlaces(Goods.ALL, dice.nextInt(1, 4));
    int amount = dice.nextInt(1, 11);
    Draw split = Draw.of(amount).from(sources.stream().map(catalog::counter).toList());
    return Map.entry(
        any(List.of(split, split, split.whole(), split.atLeast(dice.nextInt(amount)))), sources);
  }

  private Order file(Outcome outcome, Instant deadline) {
    Order order = new Order(id, outcome, deadline, shop.now());
    shop.room.orders.put(id, order);
    return order;
  }

  private void fill(Order order, RequestState state, Map<Place, Long> units) {
    applied(
        order.first,
        units.keySet(),
        () -> {
          units.forEach((place, count) -> shop.room.setAside(order, place, count));
          order.state = state;
          order.asked = units.keySet();
          if (state == APPLIED) {
            units.forEach((place, count) -> shop.room.handOver(order, place, count));
          }
        });
  }
}
