package dev.headroom.internal.model;

import java.math.BigDecimal;
import java.util.List;

/**
 * An item at the moment of a level, which a count brings back.
 *
 * @param moment when that was
 * @param recounts how many counts and repairs it had had
 * @param expired all that it had lost to expiry
 * @param latest the latest deadline that it had received, or 0
 * @param free its free units, by lot
 * @param held its held units, by lot
 * @param owed what it owed
 * @param firstDebt the first debt that was
 */
public record LevelMark(
    Moment moment,
    long recounts,
    BigDecimal expired,
    long latest,
    List<Part> free,
    List<Part> held,
    BigDecimal owed,
    long firstDebt) {

  /** The counter's version orders two moments whatever the nodes' clocks say. */
  public record Moment(long version, long at) implements Comparable<Moment> {
    @Override
    public int compareTo(Moment other) {
      return version != other.version
          ? Long.compare(version, other.version)
          : Long.compare(at, other.at);
    }
  }
}
