package dev.headroom.model.units;

import static dev.headroom.RequestState.CANCELLED;
import static dev.headroom.RequestState.CONFIRMED;
import static dev.headroom.RequestState.EXPIRED;
import static dev.headroom.RequestState.HELD;
import static dev.headroom.RequestState.RELEASED;

import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.RequestState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Takes a step on an earlier order, if there is one. */
final class OrderClerk extends Clerk {
  private Order order;

  OrderClerk(Desk desk) {
    super(desk);
  }

  @Override
  void write() {
    List<Order> live =
        shop.room.orders.values().stream()
            .filter(each -> isUnfinished(each) || !soldPlaces(each).isEmpty())
            .filter(each -> !shop.filedAway.contains(each.id))
            .toList();
    if (live.isEmpty()) {
      return;
    }
    order = recent(live);
    if (!soldPlaces(order).isEmpty() && (!isUnfinished(order) || dice.nextInt(3) == 0)) {
      stepOnSale();
    } else {
      stepOnHold();
    }
  }

  private static boolean isUnfinished(Order order) {
    return order.state == HELD || order.state == EXPIRED;
  }

  private static List<Place> soldPlaces(Order order) {
    return order.places().stream().filter(place -> !order.keptAt(place).isEmpty()).toList();
  }

  private void stepOnHold() {
    Map<Place, Long> all = order.each(place -> order.aside.get(place).size());
    Map<Place, Long> part = order.each(place -> dice.nextLong(all.get(place) + 1));
    Map<Place, Long> other = order.each(place -> dice.nextLong(all.get(place) + 4));
    switch (dice.nextInt(12)) {
      case 0 -> {
        Outcome outcome = told("release " + order.id, headroom.release(order.id));
        become(outcome, RELEASED, order.each(place -> 0), false);
      }
      case 1 -> {
        Outcome outcome =
            told("settle " + order.id + other, headroom.settle(order.id, catalog.lines(other)));
        become(outcome, CONFIRMED, other, true);
      }
      case 2 -> {
        Outcome outcome = told("confirmOrRetake " + order.id, headroom.confirmOrRetake(order.id));
        meetGrants(all, false);
        if (fits(outcome, more(all))) {
          become(outcome, CONFIRMED, all, false);
        }
      }
      case 3 ->
          ifOpen(
              told("confirm " + order.id, headroom.confirm(order.id)),
              outcome -> become(outcome, CONFIRMED, all, false));
      case 4 ->
          ifOpen(
              told("confirm " + order.id + part, headroom.confirm(order.id, catalog.lines(part))),
              outcome -> become(outcome, CONFIRMED, part, true));
      case 5 ->
          ifOpen(
              told(
                  "adjust " + order.id + other,
                  headroom.adjust(id, order.id, catalog.lines(other))),
              outcome -> resize(outcome, other));
      case 6, 7 -> increase();
      case 8 -> cancel();
      default -> capture(dice.nextInt(8) == 0 ? other : part);
    }
  }

  private void increase() {
    Map<Place, Long> lines =
        dice.nextBoolean() ? anyLines() : Map.of(any(List.copyOf(order.places())), 2L);
    Map<Place, Long> wanted = new LinkedHashMap<>();
    lines.forEach(
        (named, count) -> {
          Place place = inItsOwnDay(named);
          wanted.put(place, order.heldAt(place).size() + count);
        });
    ifOpen(
        told("increase " + order.id + lines, headroom.increase(id, order.id, catalog.lines(lines))),
        outcome -> resize(outcome, wanted));
  }

  /** A line that names no window means the one that the hold already has. */
  private Place inItsOwnDay(Place named) {
    return order.places().stream()
        .filter(place -> place.goods() == Goods.DAILY_CONSTANT && place.goods() == named.goods())
        .findFirst()
        .orElse(named);
  }

  private void resize(Outcome outcome, Map<Place, Long> wanted) {
    wanted.keySet().forEach(shop::meetGrant);
    if (fits(outcome, more(wanted))) {
      become(outcome, HELD, wanted, true);
    }
  }

  private void capture(Map<Place, Long> units) {
    ifOpen(
        told("capture " + order.id + units, headroom.capture(id, order.id, catalog.lines(units))),
        outcome -> {
          if (more(units).values().stream().anyMatch(count -> count > 0)) {
            rejected(outcome, Reason.EXCEEDS_ORIGINAL);
          } else {
            step(
                outcome,
                HELD,
                () -> units.forEach((place, count) -> shop.room.handOver(order, place, count)));
          }
        });
  }

  private void stepOnSale() {
    if (dice.nextInt(3) == 0) {
      cancel();
      return;
    }
    Place place = any(soldPlaces(order));
    long count = dice.nextLong(1, order.keptAt(place).size() + 2);
    Outcome outcome =
        told(
            "refund %s %s %s".formatted(order.id, place, count),
            headroom.refund(id, order.id, catalog.counter(place).line(count)));
    if (count > order.keptAt(place).size()) {
      rejected(outcome, Reason.EXCEEDS_ORIGINAL);
    } else {
      shop.meetGrant(place);
      step(outcome, order.state, () -> shop.room.takeBack(order, place, count));
    }
  }

  private void cancel() {
    Outcome outcome = told("cancel " + order.id, headroom.cancel(order.id));
    meetGrants(order.each(place -> -order.keptAt(place).size()), false);
    step(
        outcome,
        CANCELLED,
        () -> order.places().forEach(place -> shop.room.takeBackAll(order, place)));
  }

  private void ifOpen(Outcome outcome, Consumer<Outcome> then) {
    if (order.isOpen()) {
      then.accept(outcome);
    } else {
      rejected(outcome, Reason.EXPIRED);
    }
  }

  /** Returns how many more units than it holds the order needs to have these. */
  private Map<Place, Long> more(Map<Place, Long> wanted) {
    Map<Place, Long> more = new LinkedHashMap<>(wanted);
    more.replaceAll((place, count) -> count - order.heldAt(place).size());
    return more;
  }

  /** A step meets the limits that it moves. One without lines has nowhere to give an amount. */
  private void meetGrants(Map<Place, Long> wanted, boolean hasLines) {
    more(wanted)
        .forEach(
            (place, change) -> {
              if (change != 0 && (hasLines || place.goods() != Goods.GIVEN)) {
                shop.meetGrant(place);
              }
            });
  }

  private void become(
      Outcome outcome, RequestState next, Map<Place, Long> units, boolean hasLines) {
    meetGrants(units, hasLines);
    units.keySet().forEach(place -> order.aside.putIfAbsent(place, List.of()));
    step(
        outcome,
        next,
        () -> {
          units.forEach((place, count) -> shop.room.setAside(order, place, count));
          if (next == CONFIRMED) {
            units.forEach((place, count) -> shop.room.handOver(order, place, count));
          }
        });
  }

  private void step(Outcome outcome, RequestState next, Runnable change) {
    applied(
        outcome,
        order.places(),
        () -> {
          change.run();
          order.state = next;
          order.touched = shop.now();
        });
    figures.compareLookUp(headroom, order);
  }
}
