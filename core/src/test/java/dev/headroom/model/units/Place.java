package dev.headroom.model.units;

import java.time.LocalDate;

/** Where a pile of units lies. Only the daily allowance has a date; for other goods it is null. */
record Place(Goods goods, LocalDate date) {}
