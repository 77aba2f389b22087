package dev.headroom.internal.audit;

import dev.headroom.NotAppliedException;
import dev.headroom.internal.format.PageFormat;
import dev.headroom.internal.rules.Page;
import dev.headroom.internal.transaction.Failures;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.HistoryRow;
import dev.headroom.spi.Key;
import dev.headroom.spi.StoreReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;

/** Walks over whole tables in bounded chunks, with no lock and no long snapshot. */
final class Scans {
  static final int CHUNK = 500;

  private final CounterStore store;

  Scans(CounterStore store) {
    this.store = store;
  }

  <T> T read(Function<StoreReader, T> reads) {
    if (Thread.currentThread().isInterrupted()) {
      throw new NotAppliedException("Interrupted between two chunks", null);
    }
    return Failures.read(store, false, reads);
  }

  void tenants(Consumer<String> visit) {
    Optional<String> next = Optional.of("");
    while (next.isPresent()) {
      String tenant = next.get();
      visit.accept(tenant);
      next = read(reader -> reader.nextTenant(tenant));
    }
  }

  void counters(String tenant, Consumer<List<CounterRow>> visit) {
    chunks((reader, after) -> reader.scanCounters(tenant, after, CHUNK), CounterRow::key, visit);
  }

  <T> void chunks(
      BiFunction<StoreReader, Key, List<T>> next, Function<T, Key> keyOf, Consumer<List<T>> visit) {
    List<T> chunk = read(reader -> next.apply(reader, Key.FIRST));
    while (!chunk.isEmpty()) {
      visit.accept(chunk);
      Key last = keyOf.apply(chunk.get(chunk.size() - 1));
      chunk = chunk.size() < CHUNK ? List.of() : read(reader -> next.apply(reader, last));
    }
  }

  /**
   * Visits the pages that led to these consecutive rows. Pages commit with the row's version, so
   * those up to the version that was read are all there, however busy the counter is.
   *
   * @param visit returns whether it wants the counter's next page
   * @param damaged told of a counter with a page that cannot be read; its later pages are skipped
   */
  void history(
      String tenant, List<CounterRow> rows, BiPredicate<Key, Page> visit, Consumer<Key> damaged) {
    Map<Key, Long> ends = new HashMap<>();
    rows.forEach(row -> ends.put(row.key(), Page.endOf(row.version())));
    Key last = rows.get(rows.size() - 1).key();
    HistoryRow.Place cursor = new HistoryRow.Place(rows.get(0).key(), 0);
    List<HistoryRow> pages;
    do {
      HistoryRow.Place after = cursor;
      pages = read(reader -> reader.scanHistory(tenant, after, last, CHUNK));
      for (HistoryRow page : pages) {
        Key counter = page.place().counter();
        if (page.place().position() <= ends.getOrDefault(counter, 0L)
            && decode(page, damaged).filter(read -> visit.test(counter, read)).isPresent()) {
          cursor = page.place();
        } else {
          ends.remove(counter);
          cursor = new HistoryRow.Place(counter, Long.MAX_VALUE);
        }
      }
    } while (pages.size() == CHUNK);
  }

  private static Optional<Page> decode(HistoryRow page, Consumer<Key> damaged) {
    try {
      return Optional.of(PageFormat.decode(page));
    } catch (RuntimeException e) {
      damaged.accept(page.place().counter());
      return Optional.empty();
    }
  }
}
