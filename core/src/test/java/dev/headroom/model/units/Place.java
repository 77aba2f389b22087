package dev.headroom.model.units;

import java.time.LocalDate;

/** Where a pile of units lies. Only daily and nightly allowances have a date; else it is null. */
record Place(Goods goods, LocalDate date) {

  @Override
  public String toString() {
    return date == null ? goods.name() : goods + " " + date;
  }
}
