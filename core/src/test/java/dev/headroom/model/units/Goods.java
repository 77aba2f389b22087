package dev.headroom.model.units;

import java.util.List;

/** What the shop deals in: two items of stock, and an allowance from each kind of source. */
enum Goods {
  SHOES,
  SOCKS,
  DAILY_CONSTANT,
  GIVEN,
  FROM_FUNCTION;

  static final List<Goods> ALL = List.of(values());
  static final List<Goods> STOCK = List.of(SHOES, SOCKS);
  static final List<Goods> ALLOWANCES = List.of(DAILY_CONSTANT, GIVEN, FROM_FUNCTION);
}
