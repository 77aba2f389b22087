package dev.headroom.model.stock;

import static dev.headroom.model.stock.Action.CANCEL;
import static dev.headroom.model.stock.Action.CANCEL_DELIVERY;
import static dev.headroom.model.stock.Action.COUNT;
import static dev.headroom.model.stock.Action.HAND_IN;
import static dev.headroom.model.stock.Action.REFUND;
import static dev.headroom.model.stock.Action.RELEASE;
import static dev.headroom.model.stock.Action.RESTOCK;
import static dev.headroom.model.stock.Action.WRITE_OFF;
import static dev.headroom.model.stock.Place.Kind.HELD;
import static dev.headroom.model.stock.Place.Kind.MOVED;
import static dev.headroom.model.stock.Place.Kind.SOLD;

import java.util.List;
import java.util.function.BiPredicate;

/** Where several rules act together. The stories must reach each of these to prove anything. */
enum HardCase {
  DELIVERY_COVERS_A_SALE(isOwedLess(SOLD), RESTOCK),
  LOSS_REACHES_A_HOLD(isOwedMore(HELD), COUNT, WRITE_OFF),
  OWED_HOLD_IS_RELEASED(isOwedLess(HELD), RELEASE, CANCEL),
  HOLD_GOES_BACK_TO_AN_EXPIRED_LOT(losesAnExpiredUnit(HELD), RELEASE, CANCEL),
  SALE_GOES_BACK_TO_AN_EXPIRED_LOT(losesAnExpiredUnit(SOLD), REFUND, CANCEL),
  LATE_COUNT_CHANGES_THE_LOTS_OF_A_SALE(losesAUnit(SOLD), HAND_IN),
  LATE_COUNT_CHANGES_THE_LOTS_OF_A_HOLD(losesAUnit(HELD), HAND_IN),
  LATE_COUNT_CHANGES_THE_LOTS_OF_A_TRANSFER(losesAUnit(MOVED), HAND_IN),
  LATE_COUNT_LEAVES_A_SALE_OWED(isOwedMore(SOLD), HAND_IN),
  LATE_COUNT_COVERS_A_SALE(isOwedLess(SOLD), HAND_IN),
  CANCELLED_DELIVERY_REOPENS_A_DEBT(isOwedMore(SOLD).and(takesBack().negate()), CANCEL_DELIVERY),
  CANCELLED_DELIVERY_WAS_SOLD(takesBack(), CANCEL_DELIVERY),
  SALE_OF_A_CANCELLED_DELIVERY_IS_REFUNDED_AFTER_A_DEADLINE(
      (was, is) ->
          was.lotsWithFewerIn(is, was.deliveries.takenBackFrom::contains).findAny().isPresent()
              && was.lots().stream().anyMatch(lot -> was.isExpired(lot.id())),
      REFUND,
      CANCEL);

  // Neither is ever changed.
  @SuppressWarnings("ImmutableEnumChecker")
  private final BiPredicate<Shelf, Shelf> change;

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<Action> actions;

  HardCase(BiPredicate<Shelf, Shelf> change, Action... actions) {
    this.change = change;
    this.actions = List.of(actions);
  }

  boolean isReachedBy(Action action, Shelf before, Shelf after) {
    return actions.contains(action) && change.test(before, after);
  }

  private static BiPredicate<Shelf, Shelf> isOwedMore(Place.Kind kind) {
    return (was, is) -> is.owed(place -> place.is(kind)) > was.owed(place -> place.is(kind));
  }

  private static BiPredicate<Shelf, Shelf> isOwedLess(Place.Kind kind) {
    return (was, is) -> isOwedMore(kind).test(is, was);
  }

  private static BiPredicate<Shelf, Shelf> losesAUnit(Place.Kind kind) {
    return (was, is) -> was.lotsWithFewerIn(is, place -> place.is(kind)).findAny().isPresent();
  }

  private static BiPredicate<Shelf, Shelf> losesAnExpiredUnit(Place.Kind kind) {
    return (was, is) -> was.lotsWithFewerIn(is, place -> place.is(kind)).anyMatch(was::isExpired);
  }

  private static BiPredicate<Shelf, Shelf> takesBack() {
    return (was, is) -> is.deliveries.takenBackFrom.size() > was.deliveries.takenBackFrom.size();
  }
}
