package dev.headroom.model.units;

import static dev.headroom.RequestState.APPLIED;
import static dev.headroom.RequestState.CANCELLED;
import static dev.headroom.RequestState.CONFIRMED;
import static dev.headroom.RequestState.HELD;
import static dev.headroom.RequestState.RELEASED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.RequestState;
import dev.headroom.Shortfall;
import dev.headroom.StockLevel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;

/**
 * Makes one random write, moves the same units in the {@link Shop}, and compares the verdict. The
 * call always comes first, so one that throws leaves the shop as it was.
 */
final class Clerk {
  /** A level that was read for a later count, and the pile as it was then. */
  record Sheet(Place place, StockLevel level, Pile pile) {}

  private final Shop shop;
  private final Catalog catalog;
  private final Figures figures;
  private final Headroom headroom;
  private final RandomGenerator dice;
  private final String id;
  private final Consumer<String> transcript;
  private final List<Goods> written = new ArrayList<>();

  Clerk(
      Shop shop,
      Catalog catalog,
      Headroom headroom,
      long seed,
      String id,
      Consumer<String> transcript) {
    this.shop = shop;
    this.catalog = catalog;
    this.figures = new Figures(shop, catalog);
    this.headroom = headroom;
    this.dice = new SplittableRandom(seed);
    this.id = id;
    this.transcript = transcript;
  }

  /** Returns the goods whose current pile the write moved. */
  @CanIgnoreReturnValue
  List<Goods> write(List<Sheet> sheets) {
    switch (dice.nextInt(16)) {
      case 0, 1, 2 -> open(APPLIED);
      case 3, 4, 5, 6 -> open(HELD);
      case 7, 8 -> restock();
      case 9, 10 -> recount(any(sheets));
      case 11 -> override();
      default -> followUp();
    }
    return written;
  }

  private void open(RequestState state) {
    Map<Place, Long> units = new LinkedHashMap<>();
    do {
      units.put(shop.today(any(Goods.ALL)), dice.nextLong(1, 5));
    } while (dice.nextInt(3) == 0);
    Duration ttl = any(List.of(Duration.ofSeconds(30), Duration.ofMinutes(2), Duration.ofHours(8)));
    Outcome outcome =
        state == HELD
            ? told("reserve " + ttl + units, headroom.reserve(id, ttl, catalog.lines(units)))
            : told("deduct " + units, headroom.deduct(id, catalog.lines(units)));
    meetGrants(units.keySet(), true);
    Order order =
        new Order(id, outcome, RequestState.REJECTED, Map.of(), shop.now().plus(ttl), shop.now());
    shop.orders.put(id, order);
    moveIfFree(outcome, order, state, units);
  }

  private void followUp() {
    List<Order> live =
        shop.orders.values().stream()
            .filter(order -> order.state() == HELD || order.isSold())
            .filter(order -> !shop.filedAway.contains(order.id()))
            .toList();
    if (live.isEmpty()) {
      open(HELD);
      return;
    }
    Order order = any(live.subList(Math.max(0, live.size() - 4), live.size()));
    if (order.isSold()) {
      giveBack(order);
    } else {
      stepOnHold(order);
    }
  }

  private void stepOnHold(Order hold) {
    boolean open = hold.holdsAt(shop.now());
    Set<Place> places = hold.units().keySet();
    Map<Place, Long> other = new LinkedHashMap<>(hold.units());
    other.replaceAll((place, units) -> units > 1 && dice.nextBoolean() ? units - 1 : units + 2);
    switch (dice.nextInt(5)) {
      case 0 -> {
        Outcome outcome = told("release " + hold.id(), headroom.release(hold.id()));
        meetGrants(open ? places : Set.of(), false);
        move(outcome, hold, RELEASED, Map.of());
      }
      case 1 -> {
        Outcome outcome =
            told("settle " + hold.id() + other, headroom.settle(hold.id(), catalog.lines(other)));
        meetGrants(places, true);
        move(outcome, hold, CONFIRMED, other);
      }
      case 2 -> {
        Outcome outcome =
            told(
                "adjust " + hold.id() + other,
                headroom.adjust(id, hold.id(), catalog.lines(other)));
        if (open) {
          meetGrants(places, true);
          moveIfFree(outcome, hold, HELD, other);
        } else {
          assertThat(outcome)
              .as("verdict")
              .isEqualTo(new Outcome.Rejected(Reason.EXPIRED, List.of(), false));
        }
      }
      default -> {
        Outcome outcome = told("confirmOrRetake " + hold.id(), headroom.confirmOrRetake(hold.id()));
        meetGrants(open ? Set.of() : places, false);
        moveIfFree(outcome, hold, CONFIRMED, hold.units());
      }
    }
  }

  private void giveBack(Order sale) {
    List<Place> places =
        sale.units().keySet().stream().filter(place -> sale.units().get(place) > 0).toList();
    if (places.isEmpty() || dice.nextBoolean()) {
      Outcome outcome = told("cancel " + sale.id(), headroom.cancel(sale.id()));
      meetGrants(Set.copyOf(places), false);
      move(outcome, sale, CANCELLED, Map.of());
    } else {
      Map<Place, Long> back = Map.of(any(places), 1L);
      Outcome outcome =
          told("refund " + sale.id() + back, headroom.refund(id, sale.id(), catalog.lines(back)));
      Map<Place, Long> kept = new LinkedHashMap<>(sale.units());
      back.forEach((place, units) -> kept.merge(place, -units, Long::sum));
      meetGrants(back.keySet(), true);
      move(outcome, sale, sale.state(), kept);
    }
  }

  private void restock() {
    Goods goods = any(Goods.STOCK);
    long units = dice.nextLong(1, 9);
    Outcome outcome =
        told(
            "restock " + goods + " " + units,
            headroom.restock(id, catalog.counter(goods).line(units)));
    restack(outcome, shop.today(goods), pile -> pile.receive(units));
  }

  private void recount(Sheet sheet) {
    long expected = sheet.pile().lying();
    long found = expected >= 0 && dice.nextBoolean() ? expected : dice.nextLong(5);
    Outcome outcome =
        told(
            "recount " + found + " from " + sheet,
            headroom.recount(id, sheet.level().counted(found)));
    if (shop.pile(sheet.place()).restackings() == sheet.pile().restackings()) {
      restack(outcome, sheet.place(), pile -> pile.lose(expected - found));
    } else {
      assertThat(outcome)
          .as("verdict")
          .isEqualTo(new Outcome.Rejected(Reason.STALE_LEVEL, List.of(), false));
    }
  }

  private void override() {
    Goods goods = any(Goods.ALLOWANCES);
    Place place = shop.today(goods);
    if (shop.pile(place).overridden() && dice.nextInt(4) > 0) {
      Outcome outcome =
          told("clearLimit " + goods, headroom.clearLimit(id, catalog.counter(goods)));
      restack(outcome, place, pile -> pile.grant(shop.granted.get(goods), false));
    } else {
      long units = dice.nextLong(25);
      Outcome outcome =
          told(
              "setLimit " + goods + " " + units,
              headroom.setLimit(id, catalog.counter(goods), units));
      // An override does not ask the function what it would have said.
      meetGrants(goods == Goods.FROM_FUNCTION ? Set.of() : Set.of(place), true);
      restack(outcome, place, pile -> pile.grant(units, true));
    }
  }

  /** A write brings what is granted now. A call without lines has nowhere to give an amount. */
  private void meetGrants(Set<Place> places, boolean hasLines) {
    for (Place place : places) {
      if (hasLines || place.goods() != Goods.GIVEN) {
        shop.change(place, pile -> shop.pileAsGranted(place));
      }
    }
  }

  private void restack(Outcome outcome, Place place, UnaryOperator<Pile> change) {
    Consumer<Outcome> comparison = figures.movementsFrom(headroom, Set.of(place));
    shop.change(place, change);
    comparison.accept(outcome);
    noteWritten(outcome);
  }

  private void moveIfFree(
      Outcome outcome, Order order, RequestState next, Map<Place, Long> wanted) {
    Map<Place, Long> has = order.holdsAt(shop.now()) ? order.units() : Map.of();
    List<Shortfall> missing = new ArrayList<>();
    wanted.forEach(
        (place, units) -> {
          long more = units - has.getOrDefault(place, 0L);
          if (more > shop.free(place, shop.pile(place))) {
            missing.add(figures.shortfall(place, shop.pile(place), more));
          }
        });
    if (missing.isEmpty()) {
      move(outcome, order, next, wanted);
      return;
    }
    assertThat(outcome)
        .as("verdict, with %s", missing)
        .isInstanceOfSatisfying(
            Outcome.Rejected.class,
            rejected -> {
              assertThat(rejected.reason()).isEqualTo(Reason.INSUFFICIENT);
              assertThat(rejected.shortfalls())
                  .as("shortfalls")
                  .containsExactlyInAnyOrderElementsOf(missing);
            });
  }

  private void move(Outcome outcome, Order before, RequestState next, Map<Place, Long> units) {
    Set<Place> places = new HashSet<>(before.units().keySet());
    places.addAll(units.keySet());
    Consumer<Outcome> comparison = figures.movementsFrom(headroom, places);
    Order after = before.become(next, units, shop.now());
    if (before.isSold()) {
      before
          .units()
          .forEach(
              (place, had) ->
                  shop.change(place, pile -> pile.takeBack(had - units.getOrDefault(place, 0L))));
    } else if (after.isSold()) {
      units.forEach((place, sold) -> shop.change(place, pile -> pile.sell(sold)));
    }
    shop.orders.put(after.id(), after);
    comparison.accept(outcome);
    figures.compareLookUp(headroom, after);
    if (places.stream().allMatch(place -> place.equals(shop.today(place.goods())))) {
      noteWritten(outcome);
    }
  }

  private void noteWritten(Outcome outcome) {
    List<Counter> moved = outcome.orThrow().movements().stream().map(Movement::counter).toList();
    Goods.ALL.stream()
        .filter(goods -> moved.contains(catalog.counter(goods)))
        .forEach(written::add);
  }

  private Outcome told(String call, Outcome outcome) {
    transcript.accept(
        "  %s: %s: %s"
            .formatted(id, call, outcome instanceof Outcome.Rejected no ? no.reason() : "applied"));
    return outcome;
  }

  private <T> T any(List<T> choices) {
    return choices.get(dice.nextInt(choices.size()));
  }
}
