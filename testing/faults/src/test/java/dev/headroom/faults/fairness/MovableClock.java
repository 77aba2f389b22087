package dev.headroom.faults.fairness;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Lets many holds fall due at one moment, so that no sweep takes them during the set-up. */
final class MovableClock extends Clock {
  /** Longer than any set-up, and far shorter than the holds of the others. */
  static final Duration SHORT_TTL = Duration.ofMinutes(10);

  private volatile Duration ahead = Duration.ZERO;

  void passShortTtl() {
    ahead = SHORT_TTL.plusSeconds(1);
  }

  @Override
  public Instant instant() {
    return Instant.now().plus(ahead);
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    throw new UnsupportedOperationException();
  }
}
