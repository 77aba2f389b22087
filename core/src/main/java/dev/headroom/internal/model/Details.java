package dev.headroom.internal.model;

import java.util.List;

/**
 * What only some counters have.
 *
 * @param parts what is left of each lot, or what is still in a rolling window
 * @param lapsedAt the time of the last part that lapsed; a node with a slower clock counts from it
 * @param spared the holds that were open at the last reset
 */
public record Details(List<Part> parts, long lapsedAt, List<String> spared) {
  public static final Details NONE = new Details(List.of(), 0, List.of());
}
