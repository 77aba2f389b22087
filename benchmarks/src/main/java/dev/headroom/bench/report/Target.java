package dev.headroom.bench.report;

/**
 * A ratio that Headroom is meant to reach. A run prints it; the pages do not.
 *
 * @param label what was measured
 * @param value the figure
 * @param floor the least that reaches the target
 */
public record Target(String label, double value, double floor) {
  @Override
  public String toString() {
    return "%s: %s, %s the target of %s"
        .formatted(
            label, Figures.of(value), value >= floor ? "at or above" : "BELOW", Figures.of(floor));
  }
}
