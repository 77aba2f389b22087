package dev.headroom.model.stock;

import dev.headroom.RequestState;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** A sale or a hold. What it has is known only from where the units lie. */
final class Order {
  final String id;
  final Place held;
  final Place sold;
  RequestState state;
  boolean captured;

  /** The minute of its {@code reserve}, or -1 for a sale. */
  int reservedAt = -1;

  /** {@link Label#NEVER} for an allocation. */
  int deadline;

  /** The items of its lines. */
  final Set<String> items = new TreeSet<>();

  /** What the hold has asked for by the name of a lot. */
  final Map<Target, Integer> named = new LinkedHashMap<>();

  /**
   * The items of which a late count or a cancelled delivery has taken lots from this sale. Its
   * record keeps those lots, for a recall, while the model has the units that a refund would
   * return.
   */
  final Set<String> reassigned = new TreeSet<>();

  /** The items for which it has had a debt that is not on its record, and a cancel may reopen. */
  final Set<String> backorderedByACount = new TreeSet<>();

  Order(String id, int arrival) {
    this.id = id;
    this.held = new Place(Place.Kind.HELD, id, arrival);
    this.sold = held.sold();
  }

  boolean has(Place place) {
    return place.equals(held) || place.equals(sold);
  }

  boolean isAllocation() {
    return state == RequestState.HELD && deadline == Label.NEVER;
  }

  @Override
  public String toString() {
    return id;
  }
}
