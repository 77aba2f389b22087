package dev.headroom.internal.model;

import java.util.Comparator;

/**
 * The moment of a level, which a count brings back.
 *
 * @param version the item's version then, which orders two moments whatever the clocks say
 * @param at the time
 * @param recounts how many recounts and repairs the item had had
 */
public record LevelMark(long version, long at, long recounts) {
  public static final Comparator<LevelMark> OLDEST_FIRST =
      Comparator.comparingLong(LevelMark::version).thenComparingLong(LevelMark::at);
}
