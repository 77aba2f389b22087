package dev.headroom.internal.model;

import dev.headroom.spi.HoldRow;
import java.util.List;
import java.util.Map;

/**
 * What has happened to an item since one of its versions.
 *
 * @param pages the last page of that version, unless it is 0, and all later ones in order
 * @param closedRows the rows that holds have left by being captured, confirmed or cancelled
 * @param requests by id, the captures among those, and the older holds that have had a step since
 */
public record Activity(List<Page> pages, List<HoldRow> closedRows, Map<String, Request> requests) {
  /** Stands for history that is too long, or no longer whole. */
  public static final Activity UNKNOWN = new Activity(List.of(), List.of(), Map.of());

  /**
   * Returns the version from which a rerun must start, so that it includes the moment of each count
   * that has arrived since, and each delivery that has been cancelled since.
   */
  public static long startOfRerun(List<Page> pages, long version) {
    long start = version;
    for (int i = pages.size() - 1; i >= 0 && pages.get(i).version() > start; i--) {
      start = pages.get(i).entries().stream().mapToLong(Entry::since).reduce(start, Math::min);
    }
    return start;
  }
}
