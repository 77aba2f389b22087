package dev.headroom.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.headroom.Operation;
import dev.headroom.internal.format.IndexFormat;
import dev.headroom.internal.format.PageFormat;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Figures;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Verdict;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.StoreReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The balances that a first verdict reported. A deduction's or a hold's row is written before its
 * counters are locked, when other instances can still change them. So the row names only its page
 * of history, and a repeat reads the balances there. If the page was written at a later version
 * than the row expected, one {@link LedgerKey.Kind#MOVED} row says so for the whole batch.
 */
public final class FirstBalances {
  /** A page is about 4 KB. */
  private static final int PAGES_AT_ONCE = 500;

  private record Line(RequestId request, Operation operation, Verdict.Effect effect) {}

  private FirstBalances() {}

  /**
   * Returns the request as it is stored before its counters are locked.
   *
   * @param moved for each counter, how many versions later its pages are than the row expects
   */
  static Request leftOut(Request request, Map<CounterId, Long> moved) {
    Verdict verdict = request.verdict();
    if (!verdict.isApplied() || !LedgerRecords.namesItsPages(request.operation())) {
      return request;
    }
    List<Verdict.Effect> effects = new ArrayList<>(verdict.effects().size());
    for (Verdict.Effect effect : verdict.effects()) {
      long distance = LedgerRow.OfHistory.startOf(moved.getOrDefault(effect.counter(), 0L));
      effects.add(effect.withoutBalance(effect.page() - distance));
    }
    return request.with(verdict.with(effects));
  }

  public static Request read(StoreReader reader, RequestId id, Request request) {
    return requireNonNull(read(reader, Map.of(id, request)).get(id));
  }

  /**
   * Returns the requests with their balances. A balance stays out if the reader does not see its
   * page.
   */
  public static Map<RequestId, Request> read(StoreReader reader, Map<RequestId, Request> requests) {
    SortedMap<LedgerKey, List<Line>> byPage = new TreeMap<>();
    requests.forEach(
        (id, request) -> {
          for (Verdict.Effect effect : request.verdict().effects()) {
            if (effect.lacksBalance()) {
              LedgerKey page =
                  new LedgerKey(
                      LedgerKey.Kind.HISTORY,
                      effect.counter(),
                      -effect.page(),
                      request.verdict().token());
              byPage
                  .computeIfAbsent(page, key -> new ArrayList<>(1))
                  .add(new Line(id, request.operation(), effect));
            }
          }
        });
    Map<Line, Verdict.Effect> whole = new HashMap<>();
    List<LedgerKey> keys = List.copyOf(byPage.keySet());
    for (int from = 0, to = 1; to <= keys.size(); to++) {
      if (to == keys.size()
          || to - from == PAGES_AT_ONCE
          || !keys.get(to).subject().tenant().equals(keys.get(from).subject().tenant())) {
        pages(reader, keys.subList(from, to))
            .forEach((key, page) -> find(requireNonNull(byPage.get(key)), page, whole));
        from = to;
      }
    }
    Map<RequestId, Request> read = new HashMap<>();
    requests.forEach((id, request) -> read.put(id, completed(id, request, whole)));
    return read;
  }

  /**
   * Returns each page that there is, by the key at which it was expected. It asks for no {@code
   * MOVED} row that is not there, since a joined call would lock the gap into which others go.
   */
  private static Map<LedgerKey, Page> pages(StoreReader reader, List<LedgerKey> expected) {
    Map<LedgerKey, Page> pages = new HashMap<>();
    reader.ledgerRows(expected).forEach(row -> pages.put(row.key(), decode(row)));
    Map<LedgerKey, List<LedgerKey>> missing =
        expected.stream()
            .filter(key -> !pages.containsKey(key))
            .collect(
                Collectors.groupingBy(FirstBalances::movedKey, TreeMap::new, Collectors.toList()));
    Map<LedgerKey, LedgerKey> expectedAt = new TreeMap<>();
    for (LedgerRow moved : rows(reader, missing.keySet())) {
      long distance = LedgerRow.OfHistory.startOf(IndexFormat.movedBy(moved));
      requireNonNull(missing.get(moved.key()))
          .forEach(key -> expectedAt.put(key.at(key.position() + distance, key.attempt()), key));
    }
    rows(reader, expectedAt.keySet())
        .forEach(row -> pages.put(expectedAt.get(row.key()), decode(row)));
    return pages;
  }

  private static List<LedgerRow> rows(StoreReader reader, Set<LedgerKey> keys) {
    return keys.isEmpty() ? List.of() : reader.ledgerRows(List.copyOf(keys));
  }

  private static Page decode(LedgerRow row) {
    return PageFormat.decode((LedgerRow.OfHistory) row);
  }

  private static LedgerKey movedKey(LedgerKey page) {
    return IndexFormat.movedKey(
        (CounterId) page.subject(), LedgerRow.OfHistory.versionAt(page.position()), page.attempt());
  }

  private static void find(List<Line> lines, Page page, Map<Line, Verdict.Effect> whole) {
    Figures after = page.opening();
    for (Entry entry : page.entries()) {
      after = entry.appliedTo(after);
      for (Line line : lines) {
        if (entry.operation() == line.operation && entry.requestId().equals(line.request.text())) {
          whole.put(
              line,
              line.effect
                  .withBalance(after.limit(), after.used(), page.position())
                  .with(entry.trace()));
        }
      }
    }
  }

  private static Request completed(RequestId id, Request request, Map<Line, Verdict.Effect> whole) {
    List<Verdict.Effect> effects = new ArrayList<>();
    for (Verdict.Effect effect : request.verdict().effects()) {
      effects.add(whole.getOrDefault(new Line(id, request.operation(), effect), effect));
    }
    return request.with(request.verdict().with(effects));
  }
}
