package dev.headroom.internal.engine;

import dev.headroom.Balance;
import dev.headroom.HistoryEntry;
import dev.headroom.internal.Cursors;
import dev.headroom.internal.Micros;
import dev.headroom.internal.format.PageFormat;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Item;
import dev.headroom.internal.model.Page;
import dev.headroom.spi.LedgerRow;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One counter's history, forwards. */
record History(Reads reads) {
  private static final int FIRST_PAGES = 16;
  private static final int MAX_PAGES = 512;

  List<HistoryEntry> of(Item item, long after, int max) {
    if (after < 0) {
      throw new IllegalArgumentException("after must be 0 or more, not " + after);
    }
    Cursors.checkMax(max);
    List<HistoryEntry> entries = new ArrayList<>();
    // A page holds 1 to 64 entries, so how many are needed is found by doubling.
    long position = after;
    for (int pages = FIRST_PAGES; entries.size() < max; pages = Math.min(2 * pages, MAX_PAGES)) {
      long from = position;
      int wanted = pages;
      List<LedgerRow.OfHistory> rows = reads.read(reader -> reader.pages(item.id(), from, wanted));
      for (int i = 0; i < rows.size() && entries.size() < max; i++) {
        entriesOf(PageFormat.decode(rows.get(i)), item.resetsAt()).stream()
            .filter(entry -> entry.cursor() > from)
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

  static List<HistoryEntry> entriesOf(Page page, long resetsAt) {
    List<HistoryEntry> entries = new ArrayList<>(page.entries().size());
    BigDecimal limit = page.limit();
    BigDecimal used = page.used();
    long cursor = page.position() - page.entries().size();
    for (Entry entry : page.entries()) {
      limit = limit.add(entry.limitChange());
      used = used.add(entry.usedChange());
      entries.add(
          new HistoryEntry(
              ++cursor,
              Micros.toInstant(page.at()),
              entry.operation(),
              entry.requestId(),
              Optional.ofNullable(entry.original()),
              entry.usedChange(),
              entry.limitChange(),
              new Balance(limit, used, Micros.unlessNever(resetsAt)),
              Optional.ofNullable(entry.note())));
    }
    return entries;
  }
}
