package dev.headroom.model.stock;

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
  private final List<Arrival> arrivals = new ArrayList<>();

  /** Who had claimed units of a delivery directly, and lost them to its cancel. */
  final Set<Place> takenBackFrom = new HashSet<>();

  /**
   * One unit of a delivery.
   *
   * @param foundDebts whether anything was owed when it came
   * @param claims how many claims came before it
   */
  private record Arrival(String delivery, String lot, boolean foundDebts, int claims) {}

  Deliveries(Shelf shelf) {
    this.shelf = shelf;
  }

  void copyTo(Deliveries copy) {
    copy.arrivals.addAll(arrivals);
    copy.takenBackFrom.addAll(takenBackFrom);
  }

  void receive(String delivery, Label label) {
    shelf.receive(label);
    boolean foundDebts = shelf.owed(any -> true) > 0;
    arrivals.add(new Arrival(delivery, label.id(), foundDebts, shelf.claims));
  }

  /** Returns whether a cancel could take units that a deadline has already taken. */
  boolean isSpoiled(String delivery) {
    return unitsOf(delivery).stream().anyMatch(arrival -> shelf.spoiled.contains(arrival.lot()));
  }

  /** Whoever has a unit of the delivery is owed another in its place. */
  void cancel(String delivery) {
    List<Arrival> missing = new ArrayList<>();
    for (Arrival arrival : unitsOf(delivery)) {
      if (shelf.onHand(arrival.lot()) > 0) {
        shelf.lose(arrival.lot());
      } else if (!arrival.foundDebts() || !reopenDebt(arrival)) {
        missing.add(arrival);
      }
    }
    missing.removeIf(this::takeBack);
    missing.forEach(arrival -> shelf.lose(""));
  }

  /** Reopens the newest debt that a unit of the lot has covered since it arrived. */
  private boolean reopenDebt(Arrival arrival) {
    Optional<Unit> newest =
        claimedSince(arrival).filter(unit -> unit.debt > 0).max(comparingInt(unit -> unit.debt));
    newest.ifPresent(shelf::uncover);
    return newest.isPresent();
  }

  /** Takes a unit of the lot from the latest request that has claimed one since it arrived. */
  private boolean takeBack(Arrival arrival) {
    Optional<Unit> latest =
        claimedSince(arrival)
            .filter(unit -> !unit.place.equals(Place.GONE))
            .max(comparingInt(unit -> shelf.age(unit.place)));
    latest.ifPresent(
        unit -> {
          takenBackFrom.add(unit.place);
          shelf.remove(unit);
        });
    return latest.isPresent();
  }

  private Stream<Unit> claimedSince(Arrival arrival) {
    return shelf.of(arrival.lot()).filter(unit -> unit.claimed > arrival.claims());
  }

  private List<Arrival> unitsOf(String delivery) {
    return arrivals.stream().filter(arrival -> arrival.delivery().equals(delivery)).toList();
  }
}
