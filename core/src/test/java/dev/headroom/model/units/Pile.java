package dev.headroom.model.units;

import java.time.Instant;
import java.util.List;

/** The units at one place. Those that are set aside are with their orders. */
sealed interface Pile permits Shelf, Allowance {

  /** Hands out units, whether or not there are enough. */
  List<Unit> take(long count, Instant now);

  /** Notes that a customer keeps units that were handed out. */
  void sell(List<Unit> units);

  /** Takes back units that were handed out, sold or not. */
  void takeBack(List<Unit> units, boolean sold, Instant now);

  /** Returns the sold units in the order in which a customer gives them back last. */
  List<Unit> inKeepingOrder(List<Unit> sold);

  void passTo(Instant now);

  Count count(List<Unit> held, Instant now);

  Pile copy();
}
