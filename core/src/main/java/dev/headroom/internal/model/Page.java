package dev.headroom.internal.model;

import dev.headroom.internal.Slices;
import dev.headroom.spi.LedgerRow;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/**
 * A run of one counter's entries from one transaction. That way, many requests on a hot counter
 * share one row. A page without entries carries forward the totals of what retention deleted.
 *
 * @param position the cursor of its last entry
 * @param at when it was written
 * @param limit the counter's limit before the first entry
 * @param used the counter's used before the first entry
 * @param entries in order
 * @param parts on the first page of a transaction, what all of that changed of lots or of a rolling
 *     window; on one without entries, their totals
 * @param rowState how the row stood after the transaction
 */
public record Page(
    long position,
    long at,
    BigDecimal limit,
    BigDecimal used,
    List<Entry> entries,
    List<Part> parts,
    RowState rowState) {
  public static final int MAX_ENTRIES = 64;

  public Page(long position, long at, BigDecimal limit, BigDecimal used, List<Entry> entries) {
    this(position, at, limit, used, entries, List.of(), RowState.NONE);
  }

  /**
   * What cannot be summed from the entries. A repair needs it to rebuild a lost row.
   *
   * @param floor of stock
   * @param overridden whether a {@code setLimit} is in force
   * @param resets how often a limit has been reset
   * @param withheld what is paused
   * @param state the rest
   */
  public record RowState(
      BigDecimal floor, boolean overridden, long resets, BigDecimal withheld, State state) {
    public static final RowState NONE =
        new RowState(BigDecimal.ZERO, false, 0, BigDecimal.ZERO, State.NONE);
  }

  /**
   * Returns the position of the page that has a transaction's entry of this number. Later entries
   * do not change that position, so a verdict can store it.
   */
  public static long positionOf(long start, int entry) {
    return start + (entry / MAX_ENTRIES + 1L) * MAX_ENTRIES;
  }

  /** Cuts one transaction's entries into pages, from the position and the balance before them. */
  public static List<Page> of(
      long start,
      long at,
      BigDecimal limit,
      BigDecimal used,
      List<Entry> entries,
      List<Part> parts,
      RowState rowState) {
    List<Page> pages = new ArrayList<>(1);
    Figures row = new Figures(limit, used);
    for (List<Entry> run : Slices.of(entries, MAX_ENTRIES)) {
      long position = positionOf(start, pages.size() * MAX_ENTRIES);
      List<Part> own = pages.isEmpty() ? parts : List.of();
      pages.add(new Page(position, at, row.limit(), row.used(), run, own, rowState));
      for (Entry entry : run) {
        row = entry.appliedTo(row);
      }
    }
    return pages;
  }

  /** Returns the counter's version after the page's transaction. */
  public long version() {
    return LedgerRow.OfHistory.versionAt(position);
  }

  public Figures opening() {
    return new Figures(limit, used);
  }

  public boolean isCarriedForward() {
    return entries.isEmpty();
  }
}
