package dev.headroom.internal.engine;

import dev.headroom.Balance;
import dev.headroom.CursorExpiredException;
import dev.headroom.HistoryEntry;
import dev.headroom.internal.Cursors;
import dev.headroom.internal.Micros;
import dev.headroom.internal.format.PageFormat;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Figures;
import dev.headroom.internal.model.Page;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.StoreReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** One counter's history. */
record History(Reads reads) {
  private static final int FIRST_PAGES = 16;
  private static final int MAX_PAGES = 512;

  List<HistoryEntry> of(CallLine item, long after, int max) {
    check(after, max);
    List<HistoryEntry> entries =
        read(
            item.id(),
            false,
            after,
            page -> entriesOf(page, item.resetsAt()).stream().filter(e -> e.cursor() > after),
            max);
    if (entries.isEmpty() && after > 0) {
      checkNotAhead(item, after);
    }
    return entries;
  }

  List<HistoryEntry> newestFirst(CallLine item, long after, int max) {
    check(after, max);
    long before = after == 0 ? Long.MAX_VALUE : after;
    return read(
        item.id(),
        true,
        // A page's position may lie up to a whole page after its first entry.
        Math.min(before, Long.MAX_VALUE - Page.MAX_ENTRIES) + Page.MAX_ENTRIES,
        page ->
            entriesOf(page, item.resetsAt()).stream()
                .filter(entry -> entry.cursor() < before)
                .sorted(Comparator.comparingLong(HistoryEntry::cursor).reversed()),
        max);
  }

  private static void check(long after, int max) {
    if (after < 0) {
      throw new IllegalArgumentException("after must be 0 or more, not " + after);
    }
    Cursors.checkMax(max);
  }

  private List<HistoryEntry> read(
      CounterId counter,
      boolean newestFirst,
      long start,
      Function<Page, Stream<HistoryEntry>> wantedOf,
      int max) {
    List<HistoryEntry> entries = new ArrayList<>();
    // A page holds 1 to 64 entries, so how many are needed is found by doubling.
    long position = start;
    for (int pages = FIRST_PAGES; entries.size() < max; pages = Math.min(2 * pages, MAX_PAGES)) {
      long from = position;
      int wanted = pages;
      List<LedgerRow.OfHistory> rows =
          reads.read(reader -> reader.pages(counter, from, newestFirst, wanted));
      for (int i = 0; i < rows.size() && entries.size() < max; i++) {
        wantedOf
            .apply(PageFormat.decode(rows.get(i)))
            .limit(max - entries.size())
            .forEach(entries::add);
        position = rows.get(i).position();
      }
      if (rows.size() < pages) {
        break;
      }
    }
    return entries;
  }

  private void checkNotAhead(CallLine item, long cursor) {
    Function<StoreReader, Long> version =
        reader -> reader.counters(List.of(item.id())).stream().mapToLong(CounterRow::version).sum();
    long given = LedgerRow.OfHistory.versionAt(cursor);
    // A caller's snapshot may be older than a good cursor, so the latest row is read too.
    long last = reads.read(version);
    last = last < given && reads.joined() != null ? reads.engine().read(version) : last;
    if (last < given) {
      throw new CursorExpiredException(
          "The history of %s ends before the cursor %s, which is ahead of it: the database was restored, or the counter erased"
              .formatted(item.counter(), cursor),
          Long.toString(LedgerRow.OfHistory.startOf(last + 1) - 1),
          null);
    }
  }

  static List<HistoryEntry> entriesOf(Page page, long resetsAt) {
    List<HistoryEntry> entries = new ArrayList<>(page.entries().size());
    Figures row = page.opening();
    long cursor = page.position() - page.entries().size();
    for (Entry entry : page.entries()) {
      row = entry.appliedTo(row);
      entries.add(
          new HistoryEntry(
              ++cursor,
              Micros.toInstant(page.at()),
              entry.operation(),
              entry.requestId(),
              Optional.ofNullable(entry.original()),
              entry.usedChange(),
              entry.limitChange(),
              new Balance(
                  row.limit(),
                  row.used(),
                  Micros.unlessNever(resetsAt),
                  entry.trace().withheld(),
                  entry.trace().paused()),
              Optional.ofNullable(entry.note())));
    }
    return entries;
  }
}
