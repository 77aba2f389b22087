package dev.headroom.model.units;

import dev.headroom.Counter;
import dev.headroom.Outcome;
import java.util.List;

/** Overrides or resets an allowance. */
final class LimitClerk extends Clerk {

  LimitClerk(Desk desk) {
    super(desk);
  }

  @Override
  void write() {
    Place place = any(shop.places(Goods.ALLOWANCES));
    Counter counter = catalog.counter(place);
    Allowance allowance = shop.room.allowance(place);
    if (dice.nextInt(3) > 0) {
      Outcome outcome = told("reset " + place, headroom.reset(id, counter));
      shop.meetGrant(place);
      applied(outcome, List.of(place), allowance::wipe);
    } else if (allowance.overridden && dice.nextInt(4) > 0) {
      Outcome outcome = told("clearLimit " + place, headroom.clearLimit(id, counter));
      grant(outcome, place, shop.granted.get(place.goods()), false);
    } else {
      long units = dice.nextLong(25);
      Outcome outcome =
          told("setLimit " + place + " " + units, headroom.setLimit(id, counter, units));
      // An override does not ask the function what it would have said.
      if (place.goods() != Goods.FROM_FUNCTION) {
        shop.meetGrant(place);
      }
      grant(outcome, place, units, true);
    }
  }

  private void grant(Outcome outcome, Place place, long units, boolean byHand) {
    applied(
        outcome,
        List.of(place),
        () -> {
          shop.room.allowance(place).granted = units;
          shop.room.allowance(place).overridden = byHand;
        });
  }
}
