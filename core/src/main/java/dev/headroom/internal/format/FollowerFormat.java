package dev.headroom.internal.format;

import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.LogId;

/**
 * A follower's two rows: its lease, and after that its cursor. They are separate rows, so that
 * renewing the lease never waits for the transaction that stores the cursor.
 */
public final class FollowerFormat {
  /** The holder of a lease that is free. */
  public static final long NOBODY = 0;

  private static final String LABEL = "row of the follower";

  private FollowerFormat() {}

  public static LedgerKey leaseKey(LedgerKey feed, String name) {
    return new LedgerKey(
        LedgerKey.Kind.FOLLOWER,
        new LogId(feed.subject().tenant(), name),
        feed.kind() == LedgerKey.Kind.FEED ? 0 : 2,
        0);
  }

  public static LedgerKey cursorKey(LedgerKey lease) {
    return lease.at(lease.position() + 1, 0);
  }

  /** The beat makes each renewal differ from the last. */
  public static LedgerRow lease(LedgerKey key, long now, long holder, long beat) {
    return new LedgerRow.Other(
        key,
        now,
        Json.write(
            out -> {
              Json.unlessZero(out, "holder", holder);
              Json.unlessZero(out, "beat", beat);
            }));
  }

  public static long holderOf(LedgerRow lease) {
    return Json.read(lease, LABEL, body -> body.number("holder", NOBODY));
  }

  public static LedgerRow cursor(LedgerKey key, long now, String after) {
    return new LedgerRow.Other(key, now, Json.write(out -> out.writeStringField("after", after)));
  }

  public static String cursorOf(LedgerRow row) {
    return Json.read(row, LABEL, body -> body.text("after"));
  }

  /** Reads either row. */
  public static Object read(LedgerRow row) {
    return row.key().position() % 2 == 0 ? holderOf(row) : cursorOf(row);
  }
}
