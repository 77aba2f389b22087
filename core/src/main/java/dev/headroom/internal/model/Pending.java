package dev.headroom.internal.model;

import dev.headroom.spi.CounterId;
import dev.headroom.spi.LedgerRow;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the feed needs to know of one transaction. The entries are in the transaction's pages of
 * history, to which this only points.
 *
 * @param stamp which transaction it is
 * @param size how many entries and steps it has
 * @param touches the counters to whose history it added
 * @param steps what it applied without changing a balance
 * @param after the transactions that last changed the requests which it changed
 */
public record Pending(
    Stamp stamp, int size, List<Touch> touches, List<QuietStep> steps, List<Stamp> after) {

  /** A transaction's time and token. */
  public record Stamp(long at, long token) {
    public static Stamp of(LedgerRow.OfHistory page) {
      return new Stamp(page.writtenAt(), page.attempt());
    }
  }

  /**
   * One counter's entries.
   *
   * @param counter whose they are
   * @param version the counter's version afterwards
   * @param places for each entry, the number of its change within the transaction; empty if there
   *     is nothing to merge them with
   */
  public record Touch(CounterId counter, long version, List<Integer> places) {}

  /**
   * A change and the counters that it concerns without moving their balances, as for a full
   * confirm.
   */
  public record QuietStep(String tenant, int place, Entry entry, List<CounterRef> counters) {}

  public boolean isEmpty() {
    return touches.isEmpty() && steps.isEmpty() && after.isEmpty();
  }

  public Stream<String> tenants() {
    return Stream.concat(
            touches.stream().map(touch -> touch.counter.tenant()),
            steps.stream().map(QuietStep::tenant))
        .distinct();
  }

  public Pending with(Stream<Touch> touches, Stream<QuietStep> steps) {
    return new Pending(stamp, size, touches.toList(), steps.toList(), after);
  }
}
