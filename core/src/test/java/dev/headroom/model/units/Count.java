package dev.headroom.model.units;

import java.time.Instant;
import java.util.SortedMap;

/**
 * What somebody finds who walks up to a pile and counts.
 *
 * @param spare the units that a new customer could have; negative if too many have gone
 * @param held those that are set aside
 * @param sold those that customers have, and that still count
 * @param floor those that are not for sale or, if negative, may be sold although they are not there
 * @param lots how many of those that are neither sold nor held lapse at each time
 */
record Count(long spare, long held, long sold, long floor, SortedMap<Instant, Long> lots) {

  long free() {
    return Math.max(0, spare);
  }

  long gone() {
    return sold + held;
  }

  long forSaleInAll() {
    return spare + gone();
  }

  long onHand() {
    return spare + floor + held;
  }
}
