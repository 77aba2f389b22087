package dev.headroom.internal.scan;

import static java.util.Objects.requireNonNull;

import dev.headroom.NotAppliedException;
import dev.headroom.internal.Slices;
import dev.headroom.internal.commit.Failures;
import dev.headroom.internal.format.PageFormat;
import dev.headroom.internal.model.Page;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.StoreReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks over whole tables in bounded chunks, with no lock and no long snapshot. */
public record Scans(CounterStore store) {
  public static final int CHUNK = 500;

  /** A request may have half a megabyte. */
  private static final int REQUESTS_AT_ONCE = 50;

  public <T> T read(Function<StoreReader, T> reads) {
    stopIfInterrupted();
    return Failures.read(store, false, reads);
  }

  static void stopIfInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new NotAppliedException("Interrupted between two chunks", null);
    }
  }

  /** Returns the rows of those of one tenant's requests that exist, read a few at a time. */
  public Stream<LedgerRow> requests(Stream<RequestId> ids) {
    return Slices.of(ids.distinct().map(LedgerKey::of).toList(), REQUESTS_AT_ONCE).stream()
        .flatMap(some -> read(reader -> reader.ledgerRows(some)).stream());
  }

  public void tenants(Consumer<String> visit) {
    Optional<String> next = Optional.of("");
    while (next.isPresent()) {
      String tenant = next.get();
      visit.accept(tenant);
      next = read(reader -> reader.nextTenant(tenant));
    }
  }

  /** Returns an id before all of the tenant's counters. */
  public static CounterId first(String tenant) {
    return new CounterId(tenant, "", null);
  }

  public static CounterId last(String tenant) {
    return new CounterId(tenant, "~", null);
  }

  /** Visits the tenant's next ledger rows of the key's kind, or only those of its subject. */
  public void ledger(LedgerKey after, boolean laterSubjects, Consumer<List<LedgerRow>> visit) {
    for (LedgerKey next = after; next != null; ) {
      LedgerKey from = next;
      LedgerRow.Chunk chunk = read(reader -> reader.scanLedger(from, laterSubjects, CHUNK));
      if (!chunk.rows().isEmpty()) {
        visit.accept(chunk.rows());
      }
      next = chunk.isLast() ? null : chunk.rows().get(chunk.rows().size() - 1).key();
    }
  }

  public void ledger(LedgerKey.Kind kind, String tenant, Consumer<List<LedgerRow>> visit) {
    ledger(LedgerKey.first(kind, tenant), true, visit);
  }

  /** Visits the tenant's rows of holds, open and closed. */
  public void holds(String tenant, Consumer<List<HoldRow>> visit) {
    chunks(
        HoldRow.beforeAll(first(tenant)),
        (reader, after) -> reader.scanHolds(after, true, CHUNK),
        row -> row,
        visit);
  }

  public void counters(String tenant, Consumer<List<CounterRow>> visit) {
    chunks(
        first(tenant),
        (reader, after) -> reader.scanCounters(CounterRow.Range.allAfter(after), CHUNK),
        CounterRow::id,
        visit);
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

  public interface PageVisitor {
    /** Returns whether it wants the counter's next page. */
    boolean visit(LedgerRow.OfHistory row, Page page);

    /** Called for a counter with a page that cannot be read; its later pages are skipped. */
    void damaged(CounterId counter);

    /** Called for a counter that has history, and is not among the rows. */
    default void unlisted(CounterId counter) {}
  }

  /**
   * Visits the history of these rows, which are the counters after one id and up to another. Pages
   * commit with the row's version, so those up to the version that was read are all there, however
   * busy the counter is.
   */
  public void history(CounterId after, CounterId last, List<CounterRow> rows, PageVisitor visitor) {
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
  public void history(CounterRow row, long after, PageVisitor visitor) {
    long position = after;
    List<LedgerRow.OfHistory> pages;
    do {
      long from = position;
      pages = read(reader -> reader.pages(row.id(), from, false, CHUNK));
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
