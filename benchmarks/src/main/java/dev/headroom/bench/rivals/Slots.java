package dev.headroom.bench.rivals;

import dev.headroom.bench.servers.Jdbc;
import dev.headroom.bench.servers.Sandbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.ThreadLocalRandom;

/** Spreads an item over 16 rows, so that 16 requests can commit together. */
public final class Slots extends SqlCounters {
  private static final int SLOTS = 16;

  /** 16 rows an item. Inserts first, then tries a random row, then the others that have stock. */
  public static final Rival WAITING =
      Rival.of("slots", (site, shelf) -> new Slots(site.sandbox(), shelf, false));

  /**
   * 16 rows an item. Inserts first, then takes a free row with SKIP LOCKED, or else waits for a
   * random one.
   */
  public static final Rival SKIP_LOCKED =
      Rival.of("slots-skip-locked", (site, shelf) -> new Slots(site.sandbox(), shelf, true));

  private final boolean skipLocked;

  private Slots(Sandbox database, Shelf shelf, boolean skipLocked) throws SQLException {
    super(database, shelf, SLOTS);
    this.skipLocked = skipLocked;
  }

  @Override
  Answer attempt(Connection connection, String id, int[] items) throws SQLException {
    record(connection, id, items);
    int first = items[0] * SLOTS;
    int random = ThreadLocalRandom.current().nextInt(SLOTS);
    if (skipLocked) {
      String free =
          "SELECT id FROM counter WHERE id BETWEEN ? AND ? AND used < quota"
              + " LIMIT 1 FOR UPDATE SKIP LOCKED";
      long slot = Jdbc.number(connection, free, first, first + SLOTS - 1).orElse(first + random);
      return Answer.of(takeIfItFits(connection, (int) slot, 1));
    }
    if (takeIfItFits(connection, first + random, 1)) {
      return Answer.APPLIED;
    }
    // A plain read spares locking the slots that are empty.
    String stocked =
        "SELECT BIT_OR(1 << (id - ?)) FROM counter WHERE id BETWEEN ? AND ? AND used < quota";
    long mask = Jdbc.number(connection, stocked, first, first, first + SLOTS - 1).orElseThrow();
    for (int step = 1; step < SLOTS; step++) {
      int slot = (random + step) % SLOTS;
      if (((mask >> slot) & 1) == 1 && takeIfItFits(connection, first + slot, 1)) {
        return Answer.APPLIED;
      }
    }
    return Answer.REJECTED;
  }
}
