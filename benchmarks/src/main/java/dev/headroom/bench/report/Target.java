package dev.headroom.bench.report;

/**
 * A figure that Headroom is meant to reach on the delayed disk.
 *
 * @param label what was measured
 * @param value the figure
 * @param floor the least that meets the target
 */
public record Target(String label, double value, double floor) {
  public boolean isMet() {
    return value >= floor;
  }
}
