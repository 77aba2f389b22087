package dev.headroom.internal.model;

import dev.headroom.internal.Micros;
import java.util.List;

/**
 * What a counter's history lacks, because a count, a reset or a new floor was worked out from a row
 * that had been changed by hand. That write stands, so a repair adds this to the history.
 *
 * @param change of the limit and of used
 * @param parts of a rolling window
 * @param at the time of that write
 */
public record Unrecorded(Figures change, List<Part> parts, long at) {
  public static final Unrecorded NONE = new Unrecorded(Figures.NONE, List.of(), Micros.NEVER);
}
