package dev.headroom.model;

import dev.headroom.Headroom;
import dev.headroom.StockLevel;
import java.time.Instant;
import java.util.random.RandomGenerator;

/**
 * Knows what a {@link Scenario} must be told. Each {@code verify} fails if it was told otherwise.
 */
interface Oracle extends AutoCloseable {

  /** Returns the call to send for this one of the workload's. */
  Call choose(Call call, RandomGenerator dice);

  void moveTo(Instant now);

  /** Notes a level on which a recount may be based. */
  void noteReading(StockLevel level);

  /** Takes the next call, with its outcome or exception. */
  void verify(Call call, Object answer);

  void verifyLevels(Headroom headroom);

  void verifyLedger(Headroom headroom);

  @Override
  default void close() {}
}
