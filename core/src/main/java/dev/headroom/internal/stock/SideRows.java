package dev.headroom.internal.stock;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.internal.model.Activity;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The rows that items keep beside their own, while one plan is made. Which of them a batch needs is
 * known only by planning it. So a row that has not been read counts as missing and is noted as
 * wanted, and a plan that wants any must be made again with them.
 */
public final class SideRows {
  /**
   * What has been read so far, under the items' locks.
   *
   * @param rows each with its row, if it exists
   * @param holds the rows of all open holds of some counters
   * @param activity what has happened to some items, since the version that was wanted or earlier
   * @param reruns the {@link #reruns} of the plan before, if only rows and holds were added since
   */
  public record Read(
      Map<LedgerKey, Optional<LedgerRow>> rows,
      Map<CounterId, List<HoldRow>> holds,
      Map<CounterId, Since> activity,
      List<Optional<?>> reruns) {
    public static final Read NONE = new Read(Map.of(), Map.of(), Map.of(), List.of());
  }

  /** An item's activity after this version. */
  public record Since(long version, Activity activity) {}

  private final Read read;
  private final Map<CounterId, Long> wantedActivity = new HashMap<>(0);
  private final Set<LedgerKey> wanted = new HashSet<>(0);
  private final Set<CounterId> wantedHolds = new HashSet<>(0);
  private final Map<LedgerKey, LedgerRow> written = new HashMap<>(0);
  private final List<Optional<?>> reruns = new ArrayList<>(0);
  private final long now;
  private long changesRerun;

  public SideRows(Read read, long now) {
    this.read = read;
    this.now = now;
  }

  boolean has(LedgerKey key) {
    return written.containsKey(key) || read.rows.containsKey(key);
  }

  /** Returns whether the row has been read, and otherwise wants it. */
  @CanIgnoreReturnValue
  boolean require(LedgerKey key) {
    boolean isKnown = has(key);
    if (!isKnown) {
      wanted.add(key);
    }
    return isKnown;
  }

  public Optional<LedgerRow> get(LedgerKey key) {
    require(key);
    LedgerRow row = written.get(key);
    return row != null ? Optional.of(row) : read.rows.getOrDefault(key, Optional.empty());
  }

  public void put(LedgerKey key, String body) {
    written.put(key, new LedgerRow.Other(key, now, body));
  }

  public List<HoldRow> openHolds(CounterId counter) {
    if (!read.holds.containsKey(counter)) {
      wantedHolds.add(counter);
    }
    return read.holds.getOrDefault(counter, List.of());
  }

  /** Returns the item's stored activity after this version, and perhaps some before it. */
  public Activity activity(CounterId item, long version) {
    Since known = read.activity.get(item);
    if (known != null && known.version <= version) {
      return known.activity;
    }
    wantedActivity.merge(item, version, Math::min);
    return Activity.UNKNOWN;
  }

  /**
   * Runs so many changes of history again, unless the plan before has. A plan that has wanted
   * nothing so far will take the same course next time, so the order of its reruns identifies them.
   */
  public <T> Optional<T> runOnce(Class<T> type, int changes, Supplier<Optional<T>> rerun) {
    changesRerun += changes;
    Optional<T> result =
        reruns.size() < read.reruns.size()
            ? read.reruns.get(reruns.size()).map(type::cast)
            : rerun.get();
    if (isComplete()) {
      reruns.add(result);
    }
    return result;
  }

  /** Returns the reruns that had all their inputs, in order. */
  public List<Optional<?>> reruns() {
    return reruns;
  }

  /** Returns how many changes of history this plan has run again. */
  public long changesRerun() {
    return changesRerun;
  }

  public Map<CounterId, Long> wantedActivity() {
    return wantedActivity;
  }

  public Set<LedgerKey> wanted() {
    return wanted;
  }

  public Set<CounterId> wantedHolds() {
    return wantedHolds;
  }

  public boolean isComplete() {
    return wanted.isEmpty() && wantedHolds.isEmpty() && wantedActivity.isEmpty();
  }

  /** Returns the rows to insert or overwrite. */
  public Collection<LedgerRow> written() {
    return written.values();
  }
}
