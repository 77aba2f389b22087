package dev.headroom.model.stock;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Rule 8 for one shelf: the units that were restocked or transferred to it, and their cancel. */
final class Deliveries {
  private final Shelf shelf;

  /** The oldest first. */
  private final List<Arrival> arrivals = new ArrayList<>();

  /** Who has lost units to a cancel, and keeps them on its record. */
  final Set<Place> takenBackFrom = new HashSet<>();

  /**
   * One unit of a delivery.
   *
   * @param coversDebt whether it went to a debt as it came
   * @param since the last claim whose units its cancel leaves alone
   */
  private record Arrival(String delivery, String lot, boolean coversDebt, int since) {
    Arrival reachingBackTo(int claim) {
      return new Arrival(delivery, lot, coversDebt, Math.min(since, claim));
    }
  }

  Deliveries(Shelf shelf) {
    this.shelf = shelf;
  }

  void copyTo(Deliveries copy) {
    copy.arrivals.addAll(arrivals);
    copy.takenBackFrom.addAll(takenBackFrom);
  }

  void receive(String delivery, List<Label> units) {
    units.forEach(shelf::receive);
    int debts = shelf.owed(any -> true);
    List<Label> covering = new ArrayList<>(shelf.next("", debts));
    for (Label unit : units) {
      arrivals.add(new Arrival(delivery, unit.id(), covering.remove(unit), shelf.claims));
    }
  }

  /** Returns whether a cancel could take units that a deadline has already taken. */
  boolean isSpoiled(String delivery) {
    return unitsOf(delivery).anyMatch(arrival -> shelf.spoiled.contains(arrival.lot()));
  }

  /** Returns whether a loss of the delivery's lots would reach held units. */
  boolean isHeld(String delivery) {
    return unitsOf(delivery)
        .map(Arrival::lot)
        .anyMatch(
            lot ->
                shelf.held(lot) > 0
                    && unitsOf(delivery).filter(unit -> unit.lot().equals(lot)).count()
                        > shelf.free(lot));
  }

  /**
   * Whoever has a unit of the delivery is owed another in its place. Held units go last, and only
   * when a late count has the cancel run again.
   */
  void cancel(String delivery) {
    List<Arrival> missing = new ArrayList<>();
    for (Arrival arrival : unitsOf(delivery).sorted(comparing(Arrival::coversDebt)).toList()) {
      if (shelf.free(arrival.lot()) > 0) {
        shelf.lose(arrival.lot());
      } else if (!arrival.coversDebt() || !reopenDebt(arrival)) {
        missing.add(arrival);
      }
    }
    missing.removeIf(this::takeBack);
    missing.forEach(arrival -> shelf.lose(shelf.onHand(arrival.lot()) > 0 ? arrival.lot() : ""));

    // This cancel may have taken a newer delivery's free units, in place of its own sold ones.
    Arrival first = unitsOf(delivery).findFirst().orElseThrow();
    arrivals
        .subList(arrivals.indexOf(first), arrivals.size())
        .replaceAll(newer -> newer.reachingBackTo(first.since()));
  }

  /** Reopens the newest debt that a unit of the lot has covered. */
  private boolean reopenDebt(Arrival arrival) {
    Optional<Unit> newest =
        claimedSince(arrival)
            .filter(unit -> unit.debt > 0 && !unit.place.isOnHand())
            .max(comparingInt(unit -> unit.debt));
    newest.ifPresent(shelf::uncover);
    return newest.isPresent();
  }

  /** Takes a unit of the lot from the request that has claimed last. */
  private boolean takeBack(Arrival arrival) {
    Optional<Unit> latest =
        claimedSince(arrival)
            .filter(unit -> unit.place.isSale())
            .max(comparingInt(unit -> shelf.age(unit.place)));
    latest.ifPresent(
        unit -> {
          takenBackFrom.add(unit.place);
          shelf.remove(unit);
        });
    return latest.isPresent();
  }

  private Stream<Unit> claimedSince(Arrival arrival) {
    return shelf.of(arrival.lot()).filter(unit -> unit.claimed > arrival.since());
  }

  private Stream<Arrival> unitsOf(String delivery) {
    return arrivals.stream().filter(arrival -> arrival.delivery().equals(delivery));
  }
}
