package dev.headroom.internal.feed;

import dev.headroom.spi.CounterId;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.StoreReader;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** Reads the pages of some versions of any counters. */
final class Pages {
  private Pages() {}

  static LedgerRow.Range ofVersions(CounterId counter, long first, long last) {
    return new LedgerRow.Range(
        counter, LedgerRow.OfHistory.startOf(first), LedgerRow.OfHistory.startOf(last + 1) - 1);
  }

  /** A page in ranges that overlap is visited once. */
  static void read(
      StoreReader reader, List<LedgerRow.Range> ranges, Consumer<LedgerRow.OfHistory> visit) {
    Deque<LedgerRow.Range> joined = new ArrayDeque<>();
    for (LedgerRow.Range range :
        ranges.stream()
            .sorted(
                Comparator.comparing(LedgerRow.Range::counter)
                    .thenComparingLong(LedgerRow.Range::after))
            .toList()) {
      LedgerRow.Range last = joined.peekLast();
      if (last != null
          && last.counter().equals(range.counter())
          && range.after() <= last.upTo() + 1) {
        joined.removeLast();
        joined.add(
            new LedgerRow.Range(last.counter(), last.after(), Math.max(last.upTo(), range.upTo())));
      } else {
        joined.add(range);
      }
    }
    if (!joined.isEmpty()) {
      reader.pagesIn(List.copyOf(joined)).forEach(visit);
    }
  }
}
