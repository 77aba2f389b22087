package dev.headroom.model.stock;

/** One piece of an item. It belongs to one lot for ever, and lies in one place at a time. */
final class Unit {
  final String lot;
  Place place;

  /** The number of the debt that brought it to its place, or 0. */
  int debt;

  /** Higher for a unit that a request has claimed later. */
  int claimed;

  Unit(String lot) {
    this.lot = lot;
    this.place = Place.FREE;
  }

  Unit copy() {
    Unit copy = new Unit(lot);
    copy.moveTo(place, debt);
    copy.claimed = claimed;
    return copy;
  }

  void moveTo(Place place, int debt) {
    this.place = place;
    this.debt = debt;
  }
}
