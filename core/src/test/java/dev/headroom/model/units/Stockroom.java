package dev.headroom.model.units;

import dev.headroom.RequestState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Where every unit is at one moment. */
final class Stockroom {
  final Map<String, Order> orders = new LinkedHashMap<>();
  final List<Delivery> deliveries = new ArrayList<>();
  private final Map<Place, Pile> piles = new HashMap<>();
  private Instant now;

  Stockroom(Instant now) {
    this.now = now;
  }

  Pile pile(Place place) {
    return piles.computeIfAbsent(
        place,
        first ->
            Goods.STOCK.contains(place.goods())
                ? new Shelf()
                : new Allowance(place.goods() == Goods.ROLLING));
  }

  Shelf shelf(Place place) {
    return (Shelf) pile(place);
  }

  Allowance allowance(Place place) {
    return (Allowance) pile(place);
  }

  Count count(Place place) {
    return count(place, pile(place));
  }

  Count count(Place place, Pile pile) {
    return pile.count(
        orders.values().stream().flatMap(order -> order.heldAt(place).stream()).toList(), now);
  }

  /** Makes so many units set aside for the order. Those that lapse first stay. */
  void setAside(Order order, Place place, long count) {
    List<Unit> units = new ArrayList<>(order.heldAt(place));
    units.addAll(pile(place).take(Math.max(0, count - units.size()), now));
    units.sort(Unit.SOONEST_FIRST);
    pile(place).takeBack(units.subList((int) count, units.size()), false, now);
    order.aside.put(place, units.subList(0, (int) count));
  }

  /** Hands the customer so many of the units that are set aside, of those that lapse first. */
  void handOver(Order order, Place place, long count) {
    List<Unit> aside = order.aside.get(place);
    List<Unit> sold = aside.subList(0, (int) count);
    pile(place).sell(sold);
    order.kept.put(place, Stream.concat(order.keptAt(place).stream(), sold.stream()).toList());
    order.aside.put(place, aside.subList(sold.size(), aside.size()));
  }

  void takeBack(Order order, Place place, long count) {
    List<Unit> units = pile(place).inKeepingOrder(order.keptAt(place));
    int staying = units.size() - (int) count;
    pile(place).takeBack(units.subList(staying, units.size()), true, now);
    order.kept.put(place, units.subList(0, staying));
  }

  /** Empties the order at once, so that a backorder of its own is not filled from its lots. */
  void takeBackAll(Order order, Place place) {
    pile(place).sell(order.heldAt(place));
    pile(place)
        .takeBack(
            Stream.concat(order.heldAt(place).stream(), order.keptAt(place).stream()).toList(),
            true,
            now);
    order.kept.remove(place);
  }

  /** Lets each hold and each lot end at its own deadline. */
  void passTo(Instant later) {
    SortedMap<Instant, List<Order>> due = new TreeMap<>();
    for (Order order : orders.values()) {
      if (order.isOpen() && !order.deadline.isAfter(later)) {
        due.computeIfAbsent(order.deadline, first -> new ArrayList<>()).add(order);
      }
    }
    due.forEach(
        (deadline, holds) -> {
          piles.forEach(
              (place, pile) -> {
                pile.passTo(deadline);
                inOrderOfReturn(holds, place)
                    .forEach(units -> pile.takeBack(units, false, deadline));
              });
          holds.forEach(hold -> hold.state = RequestState.EXPIRED);
        });
    piles.values().forEach(pile -> pile.passTo(later));
    now = later;
  }

  /** Real units come back together, and then the promises of each shortage, hold by hold. */
  private static Collection<List<Unit>> inOrderOfReturn(List<Order> holds, Place place) {
    SortedMap<String, List<Unit>> groups = new TreeMap<>();
    for (Order hold : holds) {
      for (Unit unit : hold.heldAt(place)) {
        groups
            .computeIfAbsent(unit.isPromise() ? unit + hold.id : "", first -> new ArrayList<>())
            .add(unit);
      }
    }
    return groups.values();
  }

  Stockroom copy() {
    Stockroom copy = new Stockroom(now);
    orders.forEach((id, order) -> copy.orders.put(id, order.copy()));
    copy.deliveries.addAll(deliveries);
    piles.forEach((place, pile) -> copy.piles.put(place, pile.copy()));
    return copy;
  }
}
