package dev.headroom.internal.maintenance;

import static java.util.Objects.requireNonNull;

import dev.headroom.NotAppliedException;
import dev.headroom.internal.commit.Failures;
import dev.headroom.internal.format.PageFormat;
import dev.headroom.internal.model.Page;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.StoreReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Walks over whole tables in bounded chunks, with no lock and no long snapshot. */
record Scans(CounterStore store) {
  static final int CHUNK = 500;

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

  /** Returns an id before all of the tenant's counters. */
  static CounterId first(String tenant) {
    return new CounterId(tenant, "", null);
  }

  static CounterId last(String tenant) {
    return new CounterId(tenant, "~", null);
  }

  void counters(String tenant, Consumer<List<CounterRow>> visit) {
    chunks(
        first(tenant), (reader, after) -> reader.scanCounters(after, CHUNK), CounterRow::id, visit);
  }

  <K, T> void chunks(
      K start,
      BiFunction<StoreReader, K, List<T>> next,
      Function<T, K> keyOf,
      Consumer<List<T>> visit) {
    List<T> chunk = read(reader -> next.apply(reader, start));
    while (!chunk.isEmpty()) {
      visit.accept(chunk);
      K last = keyOf.apply(chunk.get(chunk.size() - 1));
      chunk = chunk.size() < CHUNK ? List.of() : read(reader -> next.apply(reader, last));
    }
  }

  interface PageVisitor {
    /** Returns whether it wants the counter's next page. */
    boolean visit(LedgerRow.OfHistory row, Page page);

    /** Told of a counter with a page that cannot be read; its later pages are skipped. */
    void damaged(CounterId counter);

    /** Told of a counter that has history, and is not among the rows. */
    default void unlisted(CounterId counter) {}
  }

  /**
   * Visits the pages that led to the rows, among the counters after one and up to another. Pages
   * commit with the row's version, so those up to the version that was read are all there, however
   * busy the counter is.
   */
  void history(CounterId after, CounterId last, List<CounterRow> rows, PageVisitor visitor) {
    Map<CounterId, CounterRow> byId = new HashMap<>();
    rows.forEach(row -> byId.put(row.id(), row));
    CounterId done = after;
    List<LedgerRow.OfHistory> pages;
    do {
      CounterId from = done;
      pages = read(reader -> reader.scanPages(from, last, CHUNK));
      boolean wanted = false;
      for (LedgerRow.OfHistory page : pages) {
        wanted =
            (wanted || !page.counter().equals(done))
                && offer(page, byId.get(page.counter()), visitor);
        done = page.counter();
      }
      if (wanted && pages.size() == CHUNK) {
        history(requireNonNull(byId.get(done)), pages.get(CHUNK - 1).position(), visitor);
      }
    } while (pages.size() == CHUNK);
  }

  /** Visits one counter's pages after a position. */
  void history(CounterRow row, long after, PageVisitor visitor) {
    long position = after;
    List<LedgerRow.OfHistory> pages;
    do {
      long from = position;
      pages = read(reader -> reader.pages(row.id(), from, CHUNK));
      for (LedgerRow.OfHistory page : pages) {
        if (!offer(page, row, visitor)) {
          return;
        }
        position = page.position();
      }
    } while (pages.size() == CHUNK);
  }

  private static boolean offer(
      LedgerRow.OfHistory row, @Nullable CounterRow counter, PageVisitor visitor) {
    if (counter == null) {
      visitor.unlisted(row.counter());
    }
    if (counter == null || row.version() > counter.version()) {
      return false;
    }
    Page page;
    try {
      page = PageFormat.decode(row);
    } catch (RuntimeException e) {
      visitor.damaged(row.counter());
      return false;
    }
    return visitor.visit(row, page);
  }
}
