package dev.headroom.model.units;

import static java.time.ZoneOffset.UTC;

import dev.headroom.contract.MutableClock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** The model: piles of units and the orders for them. It knows none of the API's figures. */
final class Shop {
  final MutableClock clock = new MutableClock(Instant.parse("2030-05-15T09:00:00Z"));
  final Map<String, Order> orders = new LinkedHashMap<>();

  /** What the world outside grants now. A limit function reads it from any thread. */
  final Map<Goods, Long> granted = new ConcurrentHashMap<>();

  /** Orders that get no more steps, because their day was in another zone or may be purged. */
  final Set<String> filedAway = new HashSet<>();

  ZoneId zone = ZoneId.of("Asia/Seoul");

  private final Map<Place, Pile> piles = new HashMap<>();

  Shop() {
    Goods.ALLOWANCES.forEach(goods -> granted.put(goods, 12L));
  }

  Instant now() {
    return clock.instant();
  }

  Place today(Goods goods) {
    return new Place(
        goods, goods == Goods.DAILY_CONSTANT ? LocalDate.ofInstant(now(), zone) : null);
  }

  Optional<Instant> closingTime(Place place) {
    return Optional.ofNullable(place.date())
        .map(date -> date.plusDays(1).atStartOfDay(zone).toInstant());
  }

  /** Returns the pile as the last write left it. */
  Pile pile(Place place) {
    return piles.getOrDefault(place, Pile.EMPTY);
  }

  /** Returns the pile with what is granted now, unless it was set by hand or its day is over. */
  Pile pileAsGranted(Place place) {
    Pile pile = pile(place);
    boolean follows =
        Goods.ALLOWANCES.contains(place.goods())
            && !pile.overridden()
            && place.equals(today(place.goods()));
    return follows ? pile.grant(granted.get(place.goods()), false) : pile;
  }

  void change(Place place, UnaryOperator<Pile> change) {
    piles.put(place, change.apply(pile(place)));
  }

  long held(Place place) {
    return orders.values().stream()
        .filter(order -> order.holdsAt(now()))
        .mapToLong(order -> order.units().getOrDefault(place, 0L))
        .sum();
  }

  /** Returns how many units of the pile a new customer could have. */
  long free(Place place, Pile pile) {
    return Math.max(0, pile.lying() - held(place));
  }

  /** Moves the shop between two zones whose dates differ for nine hours of each day. */
  void moveToTheOtherZone() {
    zone = zone.equals(UTC) ? ZoneId.of("Asia/Seoul") : UTC;
    fileAway(place -> place.date() != null);
  }

  void fileAway(Predicate<Place> where) {
    orders.values().stream()
        .filter(order -> order.units().keySet().stream().anyMatch(where))
        .forEach(order -> filedAway.add(order.id()));
  }

  /** Returns what puts everything but the time back as it is now. */
  Runnable savepoint() {
    Map<Place, Pile> oldPiles = Map.copyOf(piles);
    Map<String, Order> oldOrders = new LinkedHashMap<>(orders);
    Map<Goods, Long> oldGrants = Map.copyOf(granted);
    return () -> {
      piles.clear();
      piles.putAll(oldPiles);
      orders.clear();
      orders.putAll(oldOrders);
      granted.putAll(oldGrants);
    };
  }
}
