package dev.headroom.model.units;

import java.time.Duration;
import java.util.List;

/** What the shop deals in: three items of stock, and allowances of each source and window. */
enum Goods {
  SHOES,
  SOCKS,
  HATS,
  DAILY_CONSTANT,
  GIVEN,
  FROM_FUNCTION,
  /** Booked by date, past or future. Its day turns at 04:00. */
  NIGHTLY,
  ROLLING;

  static final List<Goods> ALL = List.of(values());
  static final List<Goods> STOCK = List.of(SHOES, SOCKS, HATS);
  static final List<Goods> ALLOWANCES =
      List.of(DAILY_CONSTANT, GIVEN, FROM_FUNCTION, NIGHTLY, ROLLING);
  static final List<Goods> WITHOUT_WINDOWS = List.of(SHOES, SOCKS, HATS, GIVEN, FROM_FUNCTION);

  /** The shop's clock moves in steps of 30 s, so it never sees the 1% that this may be late. */
  static final Duration ROLLING_LENGTH = Duration.ofSeconds(315);
}
