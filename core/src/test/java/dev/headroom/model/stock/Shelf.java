package dev.headroom.model.stock;

import static dev.headroom.model.stock.Place.Kind.FREE;
import static dev.headroom.model.stock.Place.Kind.HELD;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import dev.headroom.model.stock.Place.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The units of one item, moved one at a time by the rules. It keeps no totals: every figure is a
 * count of units. Where a method takes a lot, the empty name stands for the whole item.
 */
final class Shelf {
  private final List<Unit> units = new ArrayList<>();

  /** A place for each unit that is owed, numbered from the oldest. */
  private final TreeMap<Integer, Place> owed = new TreeMap<>();

  private final List<Place> owedByThisLoss = new ArrayList<>();

  /** The oldest first. */
  private final Map<String, Label> lots = new LinkedHashMap<>();

  private int debts;
  private int latestDeadline;
  final Set<String> paused = new TreeSet<>();
  int floor;
  int now;

  final Deliveries deliveries = new Deliveries(this);

  /** The lots that have lost units at or after their deadline. */
  final Set<String> spoiled = new HashSet<>();

  /** Numbers the claims of units. */
  int claims;

  /** The number of each request's latest claim. */
  private final Map<String, Integer> latestClaims = new HashMap<>();

  /** The lines that each expired hold had at its deadline. */
  final Map<Place, List<Amount>> expiredHolds = new HashMap<>();

  /** What the present call has moved of each lot, and under "" what it has come to be owed. */
  final Map<String, Integer> moved = new HashMap<>();

  Shelf copy() {
    Shelf copy = new Shelf();
    units.forEach(unit -> copy.units.add(unit.copy()));
    copy.owed.putAll(owed);
    copy.debts = debts;
    copy.lots.putAll(lots);
    copy.latestDeadline = latestDeadline;
    copy.paused.addAll(paused);
    copy.floor = floor;
    copy.now = now;
    copy.spoiled.addAll(spoiled);
    copy.claims = claims;
    copy.latestClaims.putAll(latestClaims);
    deliveries.copyTo(copy.deliveries);
    copy.expiredHolds.putAll(expiredHolds);
    return copy;
  }

  /** Returns all but the time, to tell whether anything has changed. */
  List<?> contents(Function<Place, ?> seenAs) {
    Map<Integer, Object> waiting = new TreeMap<>();
    owed.forEach((debt, place) -> waiting.put(debt, seenAs.apply(place)));
    List<?> places = units.stream().map(unit -> seenAs.apply(unit.place)).toList();
    return List.of(places, waiting, lots, paused, floor);
  }

  // Lots

  /** Rule 2's order: the soonest deadline first, and among equals the oldest. */
  List<Label> lots() {
    return lots.values().stream().sorted(comparingInt(Label::deadline)).toList();
  }

  Optional<Label> lot(String id) {
    return Optional.ofNullable(lots.get(id));
  }

  boolean knows(String lot) {
    return lot.isEmpty() || lots.containsKey(lot);
  }

  boolean isExpired(String lot) {
    return lots.get(lot).deadline() <= now;
  }

  /** Returns whether a deadline that was still to come on an earlier shelf has passed. */
  boolean hasALotExpiredSince(Shelf earlier, int minute) {
    return (earlier.latestDeadline > minute && earlier.latestDeadline <= now)
        || lots.values().stream()
            .filter(lot -> isExpired(lot.id()))
            .anyMatch(
                lot -> earlier.lot(lot.id()).map(was -> was.deadline() > minute).orElse(true));
  }

  void receive(Label label) {
    if (label.name().isEmpty() && free(label.id()) == 0) {
      lots.remove(label.id());
    }
    if (!lots.containsKey(label.id())) {
      write(label);
    }
    if (!isExpired(label.id())) {
      units.add(new Unit(label.id()));
      moved.merge(label.id(), 1, Integer::sum);
    }
  }

  void write(Label label) {
    lots.put(label.id(), label);
    if (label.deadline() != Label.NEVER) {
      latestDeadline = Math.max(latestDeadline, label.deadline());
    }
  }

  /** Rules 3 and 4: what is free in an expired lot is gone, and the rest covers what is owed. */
  void tidy() {
    for (Unit unit : in(FREE, "").filter(unit -> isExpired(unit.lot)).toList()) {
      unit.moveTo(Place.GONE, 0);
      spoiled.add(unit.lot);
    }
    owedByThisLoss.stream()
        .sorted(comparing((Place place) -> !place.isSale()).thenComparingInt(this::age))
        .forEach(this::owe);
    owedByThisLoss.clear();
    for (Unit unit : toTake("").limit(owed.size()).toList()) {
      Map.Entry<Integer, Place> oldest = owed.pollFirstEntry();
      unit.moveTo(oldest.getValue(), oldest.getKey());
      unit.claimed = ++claims;
    }
  }

  // Claims

  /** Rule 2, for one unit. */
  void claim(Place place, String lot) {
    Optional<Unit> unit = toTake(lot).findFirst();
    unit.ifPresentOrElse(found -> found.moveTo(place, 0), () -> owe(place));
    latestClaims.put(place.request(), ++claims);
    unit.ifPresent(found -> found.claimed = claims);
    moved.merge(unit.map(found -> found.lot).orElse(""), place.isClaim() ? 1 : -1, Integer::sum);
  }

  /** Rule 4, for one unit. */
  void giveBack(Place place, String lot) {
    if (lot.isEmpty() && owed.containsValue(place)) {
      owed.descendingMap().values().remove(place);
      moved.merge("", place.isClaim() ? -1 : 0, Integer::sum);
    } else {
      Unit latest = at(place, lot).reduce((sooner, later) -> later).orElseThrow();
      latest.moveTo(Place.FREE, 0);
      moved.merge(latest.lot, place.isClaim() ? -1 : isExpired(latest.lot) ? 0 : 1, Integer::sum);
    }
  }

  /** Moves one unit of a hold to another place: the soonest, and one that is owed last. */
  void shift(Place from, String lot, Place to) {
    at(from, lot)
        .findFirst()
        .ifPresentOrElse(unit -> unit.place = to, () -> owed.put(oldestDebtTo(from), to));
  }

  /** Returns the lot of each unit that such a line would take. */
  List<Label> next(String lot, int number) {
    return toTake(lot).limit(number).map(unit -> lots.get(unit.lot)).toList();
  }

  // Losses and surpluses

  /** Rule 5, for one unit. */
  void lose(String lot) {
    nextToLose(lot).ifPresentOrElse(this::remove, () -> owedByThisLoss.add(Place.GONE));
  }

  /** Whoever had the unit is owed one. */
  void remove(Unit unit) {
    if (isExpired(unit.lot) && unit.place.isOnHand()) {
      spoiled.add(unit.lot);
    }
    if (!unit.place.is(FREE)) {
      owedByThisLoss.add(unit.place);
    }
    unit.moveTo(Place.GONE, 0);
    moved.merge(unit.lot, -1, Integer::sum);
  }

  /** The debt that the unit had covered is open again, at its old place in the queue. */
  void uncover(Unit unit) {
    owed.put(unit.debt, unit.place);
    unit.moveTo(Place.GONE, 0);
    moved.merge(unit.lot, -1, Integer::sum);
  }

  /** Orders the debts of one loss. A sale is as old as its latest claim. */
  int age(Place place) {
    return place.isSale() ? latestClaims.get(place.request()) : place.arrival();
  }

  /** Returns whether the present loss leaves a debt that no free unit can cover. */
  boolean isShort() {
    return owedByThisLoss.size() > free("");
  }

  /** Rule 6. */
  Label lotForSurplus(String lot) {
    if (!lot.isEmpty()) {
      return lots.get(lot);
    }
    boolean someIsUndated =
        lots().stream()
            .anyMatch(label -> label.deadline() == Label.NEVER && onHand(label.id()) > 0);
    return someIsUndated || latestDeadline <= now ? Label.PLAIN : new Label("", latestDeadline);
  }

  // Figures

  int free(String lot) {
    return unitsIn(lot, place -> place.is(FREE));
  }

  int inReach(String lot) {
    return (int) toTake(lot).count();
  }

  /** Returns how many a sale could take if nothing were paused but lots; negative if overdrawn. */
  int room() {
    return inReach("") - owed.size() - floor;
  }

  int available(String lot) {
    int room = isPaused(lot) ? 0 : Math.max(0, room());
    return lot.isEmpty() ? room : Math.min(room, free(lot));
  }

  /** Rule 9: what is available without a backorder. */
  int there(String lot) {
    return Math.min(available(lot), inReach(lot));
  }

  /** Rule 8: the free units above the safety stock. Only a named lot may be a paused one. */
  int movable(String lot) {
    int all = lot.isEmpty() ? inReach("") : free("");
    return Math.max(0, Math.min(inReach(lot), all - Math.max(floor, 0)));
  }

  boolean isPaused(String lot) {
    return paused.contains("") || paused.contains(lot);
  }

  int onHand(String lot) {
    int missing = lot.isEmpty() ? owed(place -> !place.is(HELD)) : 0;
    return unitsIn(lot, Place::isOnHand) - missing;
  }

  int held(String lot) {
    return count(lot, place -> place.is(HELD));
  }

  int onHandInHolds() {
    return unitsIn("", place -> place.is(HELD));
  }

  int used() {
    return count("", Place::isClaim);
  }

  int limit() {
    return onHand("") - held("") + used() - floor;
  }

  /** Returns how many units lie in such places and, for the whole item, are owed to them. */
  int count(String lot, Predicate<Place> places) {
    return unitsIn(lot, places) + (lot.isEmpty() ? owed(places) : 0);
  }

  /** Returns the lots that have fewer units in such places on the other shelf. */
  Stream<String> lotsWithFewerIn(Shelf other, Predicate<Place> places) {
    return lots.keySet().stream().filter(lot -> other.count(lot, places) < count(lot, places));
  }

  /** Returns how many units are owed to such places, or have come there for a debt. */
  long backordered(Predicate<Place> places) {
    return owed(places) + of("").filter(unit -> places.test(unit.place) && unit.debt > 0).count();
  }

  int owed(Predicate<Place> places) {
    return (int)
        Stream.concat(owed.values().stream(), owedByThisLoss.stream()).filter(places).count();
  }

  /** In spending order. */
  Stream<Unit> of(String lot) {
    Stream<String> order = lot.isEmpty() ? lots().stream().map(Label::id) : Stream.of(lot);
    return order.flatMap(
        id -> units.stream().filter(unit -> unit.lot.equals(id)).sorted(comparingInt(u -> u.debt)));
  }

  private int unitsIn(String lot, Predicate<Place> places) {
    int there = 0;
    for (Unit unit : units) {
      there += (lot.isEmpty() || unit.lot.equals(lot)) && places.test(unit.place) ? 1 : 0;
    }
    return there;
  }

  private Stream<Unit> in(Kind kind, String lot) {
    return of(lot).filter(unit -> unit.place.is(kind));
  }

  private Stream<Unit> at(Place place, String lot) {
    return of(lot).filter(unit -> unit.place.equals(place));
  }

  /** Only a line that names a paused lot gets at its units. */
  private Stream<Unit> toTake(String lot) {
    return in(FREE, lot)
        .filter(unit -> !isExpired(unit.lot) && (!lot.isEmpty() || !paused.contains(unit.lot)));
  }

  private Optional<Unit> nextToLose(String lot) {
    Stream<Unit> newestFirst = in(HELD, lot).sorted(comparingInt(unit -> -unit.place.arrival()));
    return Stream.concat(in(FREE, lot), newestFirst).findFirst();
  }

  private void owe(Place place) {
    owed.put(++debts, place);
  }

  private int oldestDebtTo(Place place) {
    return owed.keySet().stream()
        .filter(debt -> owed.get(debt).equals(place))
        .findFirst()
        .orElseThrow();
  }
}
