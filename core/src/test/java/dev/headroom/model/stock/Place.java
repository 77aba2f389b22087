package dev.headroom.model.stock;

/**
 * Where a unit lies. A place that waits for a unit is what the rules call owed.
 *
 * @param request who holds, has bought or has moved the unit
 * @param arrival higher for a newer request
 */
record Place(Kind kind, String request, int arrival) {
  static final Place FREE = new Place(Kind.FREE, "", 0);

  /** Lost or expired. What waits for such a place is the item's own debt. */
  static final Place GONE = new Place(Kind.GONE, "", Integer.MAX_VALUE);

  enum Kind {
    FREE,
    HELD,
    SOLD,
    /** Taken to the other item by a transfer. */
    MOVED,
    GONE
  }

  boolean is(Kind kind) {
    return this.kind == kind;
  }

  boolean isOnHand() {
    return is(Kind.FREE) || is(Kind.HELD);
  }

  boolean isSale() {
    return is(Kind.SOLD) || is(Kind.MOVED);
  }

  boolean isClaim() {
    return is(Kind.HELD) || is(Kind.SOLD);
  }

  Place sold() {
    return new Place(Kind.SOLD, request, arrival);
  }
}
