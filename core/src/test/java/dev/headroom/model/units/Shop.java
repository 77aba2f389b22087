package dev.headroom.model.units;

import static java.time.ZoneOffset.UTC;

import dev.headroom.contract.MutableClock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The model: a stockroom, its past, and the world round it. It knows none of the API's figures. */
final class Shop {
  static final Instant OPENING = Instant.parse("2030-05-15T09:00:00Z");
  static final LocalTime NIGHT_ENDS = LocalTime.of(4, 0);

  /** The goods that it deals in. With few, rare cases meet on one pile much sooner. */
  final List<Goods> range;

  final MutableClock clock = new MutableClock(OPENING);

  /** What the world outside grants now. A limit function reads it from any thread. */
  final Map<Goods, Long> granted = new ConcurrentHashMap<>();

  /** Orders that get no more steps, because their day was in another zone or may be purged. */
  final Set<String> filedAway = new HashSet<>();

  ZoneId zone = ZoneId.of("Asia/Seoul");
  Stockroom room = new Stockroom(OPENING);

  /** Retention may have removed what is older than this. */
  Instant keptSince = Instant.MIN;

  /** Retention may have removed the windows before this date. */
  LocalDate firstKeptDate = LocalDate.MIN;

  /** The room as it was left whenever the clock moved on. */
  private final NavigableMap<Instant, Stockroom> past = new TreeMap<>();

  Shop(List<Goods> range) {
    this.range = range;
    Goods.ALLOWANCES.forEach(goods -> granted.put(goods, 12L));
    past.put(Instant.MIN, room.copy());
  }

  Instant now() {
    return clock.instant();
  }

  void pass(Duration time) {
    past.put(now(), room.copy());
    clock.advance(time);
    room.passTo(now());
  }

  /** Returns a copy of the room as it was then. A time to come stands for now. */
  Stockroom roomAt(Instant time) {
    if (!time.isBefore(now())) {
      return room.copy();
    }
    Stockroom then = past.floorEntry(time).getValue().copy();
    then.passTo(time);
    return then;
  }

  Place today(Goods goods) {
    return new Place(
        goods,
        switch (goods) {
          case DAILY_CONSTANT -> LocalDate.ofInstant(now(), zone);
          case NIGHTLY -> LocalDate.ofInstant(now().minusSeconds(NIGHT_ENDS.toSecondOfDay()), UTC);
          default -> null;
        });
  }

  /**
   * Returns the places that a new request may name, of those of the goods that are in its range.
   */
  List<Place> places(List<Goods> goods) {
    List<Place> places = new ArrayList<>();
    for (Goods each : goods.stream().filter(range::contains).toList()) {
      Place today = today(each);
      places.add(today);
      if (each == Goods.NIGHTLY) {
        Stream.of(today.date().minusDays(1), today.date().plusDays(1))
            .filter(date -> !date.isBefore(firstKeptDate))
            .forEach(date -> places.add(new Place(each, date)));
      }
    }
    return places;
  }

  Optional<Instant> closingTime(Place place) {
    return Optional.ofNullable(place.date())
        .map(date -> date.plusDays(1))
        .map(
            next ->
                place.goods() == Goods.NIGHTLY
                    ? next.atTime(NIGHT_ENDS).toInstant(UTC)
                    : next.atStartOfDay(zone).toInstant());
  }

  /** Counts the pile as a write would find it. */
  Count countAsGranted(Place place) {
    Pile pile = room.pile(place).copy();
    follow(place, pile);
    return room.count(place, pile);
  }

  /** A write brings what is granted now. */
  void meetGrant(Place place) {
    follow(place, room.pile(place));
  }

  /** An allowance stays as it is if it was set by hand, or was used and its day is over. */
  private void follow(Place place, Pile pile) {
    boolean over = closingTime(place).filter(end -> !end.isAfter(now())).isPresent();
    if (pile instanceof Allowance allowance
        && !allowance.overridden
        && !(over && allowance.granted != null)) {
      allowance.granted = granted.get(place.goods());
    }
  }

  /** Moves the shop between two zones whose dates differ for nine hours of each day. */
  void moveToTheOtherZone() {
    zone = zone.equals(UTC) ? ZoneId.of("Asia/Seoul") : UTC;
    fileAway(place -> place.goods() == Goods.DAILY_CONSTANT);
  }

  void fileAway(Predicate<Place> where) {
    room.orders.values().stream()
        .filter(order -> order.places().stream().anyMatch(where))
        .forEach(order -> filedAway.add(order.id));
  }

  /** Returns what puts everything but the time back as it is now. */
  Runnable savepoint() {
    Stockroom oldRoom = room.copy();
    Map<Goods, Long> oldGrants = Map.copyOf(granted);
    return () -> {
      room = oldRoom;
      room.passTo(now());
      granted.putAll(oldGrants);
    };
  }
}
