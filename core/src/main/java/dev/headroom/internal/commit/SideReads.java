package dev.headroom.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.headroom.internal.Micros;
import dev.headroom.internal.Slices;
import dev.headroom.internal.format.StockFormat;
import dev.headroom.internal.stock.SideRows;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.StoreReader;
import dev.headroom.spi.StoreTransaction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/**
 * Reads the side rows and the open holds that a plan has asked for, and keeps them for the
 * attempt's next plan.
 */
public final class SideReads {
  /** A plan keeps a row that it changes two or three times. */
  private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 12;

  private static final int BYTES_PER_HOLD = 100;
  private static final int AT_ONCE = 200;

  private final Map<LedgerKey, Optional<LedgerRow>> rows = new HashMap<>(0);
  private final Map<CounterId, List<HoldRow>> holds = new HashMap<>(0);
  private final Map<CounterId, ActivityReader> readers = new HashMap<>(0);
  private final Map<CounterId, SideRows.Since> activity = new HashMap<>(0);
  private long bytes;

  public SideRows.Read soFar() {
    return soFar(List.of());
  }

  SideRows.Read soFar(List<Optional<?>> reruns) {
    return new SideRows.Read(rows, holds, activity, reruns);
  }

  public void readRows(StoreReader reader, Set<LedgerKey> wanted) {
    for (List<LedgerKey> keys :
        wanted.stream()
            .sorted()
            .collect(Collectors.groupingBy(key -> key.subject().tenant()))
            .values()) {
      keys.forEach(key -> rows.put(key, Optional.empty()));
      for (List<LedgerKey> some : Slices.of(keys, AT_ONCE)) {
        for (LedgerRow row : reader.ledgerRows(some)) {
          rows.put(row.key(), Optional.of(row));
          spend(
              row.body().length(),
              "It meets more backorders than fit this heap at once. Split it into smaller amounts");
        }
      }
    }
  }

  /** Reads the counts among these rows, which need no lock. Returns whether there were any. */
  boolean readCounts(StoreReader reader, Set<LedgerKey> wanted) {
    Set<LedgerKey> counts =
        wanted.stream().filter(StockFormat::isForCounts).collect(Collectors.toSet());
    readRows(reader, counts);
    return !counts.isEmpty();
  }

  void readHolds(StoreTransaction tx, Set<CounterId> wanted, long now) {
    for (CounterId counter : new TreeSet<>(wanted)) {
      holds.put(
          counter,
          withinBound(
              max -> tx.newestHolds(List.of(counter), now, Micros.ALLOCATED, max),
              "It meets more open holds than fit this heap at once. Let some end"));
    }
  }

  public List<HoldRow> readDueHolds(StoreReader reader, CounterId counter, long now) {
    return withinBound(
        max -> reader.holds(List.of(counter), Long.MIN_VALUE, now, max),
        "It meets more expired holds than fit this heap at once. Sweep first");
  }

  private List<HoldRow> withinBound(IntFunction<List<HoldRow>> upTo, String problem) {
    List<HoldRow> found =
        upTo.apply((int) Math.min(Integer.MAX_VALUE, (MAX_BYTES - bytes) / BYTES_PER_HOLD + 1));
    spend((long) found.size() * BYTES_PER_HOLD, problem);
    return found;
  }

  /**
   * Reads the wanted activity of the items, up to these rows. Before they are locked it is of no
   * use to a plan, but leaves little to read after.
   */
  void readActivity(
      StoreTransaction tx,
      boolean areLocked,
      Map<CounterId, Long> wanted,
      Map<CounterId, CounterRow> items) {
    wanted.forEach(
        (item, version) -> {
          ActivityReader reader =
              readers.computeIfAbsent(item, id -> new ActivityReader(id, this::spendOnHistory));
          SideRows.Since read =
              reader.read(tx, areLocked, version, requireNonNull(items.get(item)).version());
          if (areLocked) {
            activity.put(item, read);
          }
          readRows(
              tx,
              reader.changeRows().stream()
                  .filter(key -> !rows.containsKey(key))
                  .collect(Collectors.toSet()));
        });
  }

  private void spendOnHistory(long more) {
    spend(more, "It needs more history than fits this heap at once. Send fewer items in one call");
  }

  private void spend(long more, String problem) {
    bytes += more;
    if (bytes > MAX_BYTES) {
      throw new IllegalStateException(problem + ", or raise -Xmx");
    }
  }
}
