package dev.headroom.model.units;

/**
 * The units that came to one place and left it. What is held is counted from the orders.
 *
 * @param received delivered or, of an allowance, granted when it was last written
 * @param lost missing at a count; negative if more were found
 * @param sold handed over to a customer
 * @param givenBack returned by a customer
 * @param restackings how often a delivery or a count changed what is there
 * @param overridden whether somebody set the allowance by hand
 */
record Pile(
    long received, long lost, long sold, long givenBack, int restackings, boolean overridden) {
  static final Pile EMPTY = new Pile(0, 0, 0, 0, 0, false);

  /** Returns what somebody who walks up to the pile would count, held units included. */
  long lying() {
    return received - lost - sold + givenBack;
  }

  Pile receive(long units) {
    return new Pile(received + units, lost, sold, givenBack, restackings + 1, overridden);
  }

  Pile lose(long units) {
    return units == 0
        ? this
        : new Pile(received, lost + units, sold, givenBack, restackings + 1, overridden);
  }

  Pile sell(long units) {
    return new Pile(received, lost, sold + units, givenBack, restackings, overridden);
  }

  Pile takeBack(long units) {
    return new Pile(received, lost, sold, givenBack + units, restackings, overridden);
  }

  Pile grant(long units, boolean byHand) {
    return new Pile(units, lost, sold, givenBack, restackings, byHand);
  }
}
