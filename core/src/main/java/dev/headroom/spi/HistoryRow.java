package dev.headroom.spi;

/**
 * A page of one counter's history.
 *
 * @param place its identity within a tenant
 * @param body up to 64 KB that only the engine reads
 */
@SuppressWarnings("ArrayRecordComponent") // Passed through to the driver, and never compared.
public record HistoryRow(Place place, byte[] body) {
  /**
   * Where a page stands. Pages are ordered by counter, then by position.
   *
   * @param counter whose history it is
   * @param position the cursor of its last entry
   */
  public record Place(Key counter, long position) {}
}
