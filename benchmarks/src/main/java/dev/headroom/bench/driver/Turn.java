package dev.headroom.bench.driver;

import java.time.Duration;

/** One contender's part of a round. It verifies the totals before it returns. */
public interface Turn {
  Sample take(Duration length) throws Exception;
}
