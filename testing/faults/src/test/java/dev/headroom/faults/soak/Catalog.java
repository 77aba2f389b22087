package dev.headroom.faults.soak;

import dev.headroom.Counter;
import dev.headroom.Limit;
import dev.headroom.Stock;
import dev.headroom.Window;
import java.time.ZoneOffset;

/** The soak's counters. A name is a letter for the family, then a number. */
final class Catalog {
  /** Stock that never runs out, so a refusal can only be a wrong one. */
  static final char PLENTY = 'p';

  static final int PLENTY_ITEMS = 8;

  /** Stock that keeps selling out and being restocked. */
  static final char SCARCE = 's';

  /** A daily limit that keeps being reached and overridden. */
  static final char DAILY = 'd';

  /** A limit from a function, with new keys all the time. */
  static final char CONTRACT = 'c';

  private static final Stock STOCK = Stock.named("stock");
  private static final Limit PER_DAY = Limit.named("daily").per(Window.day(ZoneOffset.UTC)).of(500);
  private static final Limit BY_CONTRACT = Limit.named("contract").of(counter -> 200L);

  private Catalog() {}

  static Counter counter(String name) {
    return switch (name.charAt(0)) {
      case DAILY -> PER_DAY.counter(name);
      case CONTRACT -> BY_CONTRACT.counter(name);
      default -> STOCK.counter(name);
    };
  }
}
