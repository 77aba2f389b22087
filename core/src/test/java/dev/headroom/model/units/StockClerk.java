package dev.headroom.model.units;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Shortfall;
import dev.headroom.StockLevel;
import dev.headroom.Transfer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Receives, moves and counts stock. */
final class StockClerk extends Clerk {

  /** A level that was read for a later count, and the room as it was at the level's time. */
  record Sheet(Place place, StockLevel level, Stockroom room) {}

  private static final List<Duration> SHELF_LIVES =
      Stream.of("PT0S", "PT30S", "PT1M", "PT90S", "PT2M", "PT3M", "PT10M", "PT5H")
          .map(Duration::parse)
          .toList();

  private final List<Sheet> sheets;

  StockClerk(Desk desk, List<Sheet> sheets) {
    super(desk);
    this.sheets = sheets;
  }

  @Override
  void write() {
    switch (dice.nextInt(16)) {
      case 0, 1 -> restock(Unit.NEVER);
      case 2, 3, 4, 5, 6, 7 -> restock(shop.now().plus(any(SHELF_LIVES)));
      case 8, 9, 10 -> transfer();
      case 11 -> cancel();
      case 12, 13 -> recount(any(sheets));
      default -> setFloor();
    }
  }

  private void restock(Instant deadline) {
    Map<Place, Long> units = new LinkedHashMap<>();
    anyPlaces(Goods.STOCK, dice.nextInt(1, 3))
        .forEach(place -> units.put(place, dice.nextLong(1, 9)));
    Outcome outcome =
        deadline.equals(Unit.NEVER)
            ? told("restock " + units, headroom.restock(id, catalog.lines(units)))
            : told(
                "restock " + units + " until " + deadline,
                headroom.restock(id, catalog.lines(units), deadline));
    if (!deadline.isAfter(shop.now())) {
      rejected(outcome, Reason.EXPIRED);
      return;
    }
    Delivery delivery = new Delivery(id);
    units.forEach((place, count) -> delivery.note(place, Unit.several(count, deadline), 1));
    restack(outcome, delivery, 1);
    shop.room.deliveries.add(delivery);
  }

  private record Move(Place from, Place to, long count) {}

  private void transfer() {
    List<Move> moves = new ArrayList<>();
    do {
      List<Place> ends = anyPlaces(Goods.STOCK, 2);
      moves.add(new Move(ends.get(0), ends.get(1), dice.nextLong(1, 5)));
    } while (dice.nextInt(3) == 0);
    List<Transfer> transfers =
        moves.stream()
            .map(
                move ->
                    new Transfer(
                        catalog.counter(move.from).line(move.count), catalog.counter(move.to)))
            .toList();
    Outcome outcome = told("transfer " + moves, headroom.transfer(id, transfers));

    // The moves are first tried on a copy, which shows the most that each place has to spare.
    Stockroom trial = shop.room.copy();
    Map<Place, Long> needed = new LinkedHashMap<>();
    Delivery delivery = new Delivery(id);
    for (Move move : moves) {
      List<Unit> units = trial.shelf(move.from).remove(move.count, Unit.NEVER);
      trial.shelf(move.to).unload(units);
      delivery.note(move.from, units, -1);
      delivery.note(move.to, units, 1);
      needed.merge(
          move.from,
          shop.room.count(move.from).spare() - trial.count(move.from).spare(),
          Math::max);
    }
    for (Place source : needed.keySet()) {
      List<Unit> promises = trial.shelf(source).promisesSince(shop.room.shelf(source));
      delivery.note(source, promises, -1);
      delivery.note(source, Unit.several(promises.size(), Unit.NEVER), 1);
    }
    if (fits(outcome, needed)) {
      applied(
          outcome,
          delivery.gained().keySet(),
          () -> {
            shop.room = trial;
            tidy(delivery);
          });
      shop.room.deliveries.add(delivery);
    }
  }

  private void cancel() {
    if (shop.room.deliveries.isEmpty()) {
      return;
    }
    Delivery delivery = recent(shop.room.deliveries);
    Outcome outcome = told("cancel " + delivery, headroom.cancel(delivery.id()));
    List<Counter> lacking = new ArrayList<>();
    delivery
        .gained()
        .forEach(
            (place, lots) -> {
              Shelf shelf = shop.room.shelf(place);
              if (lots.keySet().stream()
                  .anyMatch(at -> shelf.lyingUntil(at).size() < lots.get(at))) {
                lacking.add(catalog.counter(place));
              }
            });
    if (lacking.isEmpty()) {
      restack(outcome, delivery, -1);
      shop.room.deliveries.remove(delivery);
    } else {
      assertThat(insufficient(outcome))
          .extracting(Shortfall::counter)
          .containsExactlyInAnyOrderElementsOf(lacking);
    }
  }

  private void restack(Outcome outcome, Delivery delivery, int sign) {
    applied(
        outcome,
        delivery.gained().keySet(),
        () -> {
          delivery
              .gained()
              .forEach(
                  (place, lots) ->
                      lots.forEach(
                          (at, count) ->
                              shop.room.shelf(place).restack(at, sign * count, shop.now())));
          tidy(delivery);
        });
  }

  private void tidy(Delivery delivery) {
    delivery
        .gained()
        .forEach(
            (place, lots) -> {
              shop.room.shelf(place).payWhatIsOwed();
              shop.room.shelf(place).restackings += lots.isEmpty() ? 0 : 1;
            });
  }

  private void recount(Sheet sheet) {
    Place place = sheet.place();
    long expected = sheet.room().count(place).onHand();
    long found = Math.max(0, expected + dice.nextInt(-3, 3));
    Outcome outcome =
        told(
            "recount " + found + " from " + sheet.level(),
            headroom.recount(id, sheet.level().counted(found)));
    Shelf shelf = shop.room.shelf(place);
    Shelf then = sheet.room().shelf(place);
    if (sheet.level().asOf().isPresent()
        ? shelf.recounts != then.recounts
        : shelf.restackings != then.restackings) {
      rejected(outcome, Reason.STALE_LEVEL);
      return;
    }
    Instant first =
        sheet.room().count(place).lots().keySet().stream().findFirst().orElse(Unit.NEVER);
    long missing = Math.max(0, expected - found);
    long here = first.isAfter(shop.now()) ? shelf.lyingFrom(first).size() : 0;
    long lost = Math.max(Math.min(missing, here), missing - (shelf.expired - then.expired));
    int changes = lost > 0 || found > expected ? 1 : 0;
    applied(
        outcome,
        List.of(place),
        () -> {
          shelf.lose(lost, first);
          shelf.restack(Unit.NEVER, Math.max(0, found - expected), shop.now());
          shelf.payWhatIsOwed();
          shelf.restackings += changes;
          shelf.recounts += changes;
        });
  }

  private void setFloor() {
    Place place = any(shop.places(Goods.STOCK));
    long floor = dice.nextLong(-8, 4);
    Outcome outcome =
        told(
            "setFloor " + place + " " + floor,
            headroom.setFloor(id, catalog.counter(place), floor));
    applied(outcome, List.of(place), () -> shop.room.shelf(place).floor = floor);
  }
}
