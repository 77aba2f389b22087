package dev.headroom.bench.rivals;

import java.time.LocalTime;
import java.time.ZoneOffset;

/** Keeps the end of a day out of a run. */
public final class Midday {
  private Midday() {}

  /** Returns a zone in which it is now about noon. */
  public static ZoneOffset zone() {
    return ZoneOffset.ofHours(12 - LocalTime.now(ZoneOffset.UTC).getHour());
  }
}
