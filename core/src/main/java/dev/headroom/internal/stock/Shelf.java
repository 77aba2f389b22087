package dev.headroom.internal.stock;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.internal.Micros;
import dev.headroom.internal.Texts;
import dev.headroom.internal.format.StockFormat;
import dev.headroom.internal.model.Details;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Part;
import dev.headroom.spi.CounterId;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An item's free units, lot by lot. Its row has the lots that have any. From its first named lot
 * on, each lot also has a side row, which outlasts its units: they may come back, and a name keeps
 * its deadline.
 */
public final class Shelf {
  private final CounterId item;
  private final SideRows rows;
  private final ChangeLog log;
  private final NavigableMap<LotInfo, BigDecimal> free = new TreeMap<>(LotInfo.ORDER);

  /** The lots that have been met. */
  private final Map<Long, LotInfo> known;

  private final Map<Long, BigDecimal> changes = new TreeMap<>();
  private BigDecimal sum = ZERO;
  private BigDecimal paused = ZERO;
  private long lapsedAt;
  private long latest;
  private long lastAge;

  /** Starts without the undated stock, which is whatever the row's figures leave. */
  Shelf(CounterId item, Details stored, SideRows rows, ChangeLog log) {
    this.log = log;
    this.item = item;
    this.rows = rows;
    known = new HashMap<>(stored.stock().lots());
    lapsedAt = stored.lapsedAt();
    latest = stored.state().latest();
    lastAge = stored.state().lastAge();
    if (stored.state().undatedAge() > 0) {
      known.put(
          LotInfo.UNDATED, LotInfo.of(null, LotInfo.UNDATED).aged(stored.state().undatedAge()));
    }
    for (Part part : stored.parts()) {
      put(known.getOrDefault(part.lapsesAt(), LotInfo.of(null, part.lapsesAt())), part.amount());
    }
  }

  /** Returns the lot as it is now. */
  public LotInfo lot(long key) {
    LotInfo lot = find(key);
    if (lot != null) {
      return lot;
    }
    return LotInfo.isNamed(key)
        ? new LotInfo(key, "", Micros.NEVER, 0, false)
        : LotInfo.of(null, key);
  }

  /** Returns null if the item has never had it. */
  public @Nullable LotInfo find(String name) {
    LotInfo lot = find(LotInfo.keyOf(name));
    if (lot != null && !name.equals(lot.name())) {
      throw new IllegalArgumentException(
          "The lots '%s' and '%s' have one digest. Choose another name"
              .formatted(Texts.oneLine(name), Texts.oneLine(String.valueOf(lot.name()))));
    }
    return lot;
  }

  private @Nullable LotInfo find(long key) {
    return lastAge == 0 || key == LotInfo.UNDATED
        ? known.get(key)
        : known.computeIfAbsent(
            key,
            unmet -> rows.get(StockFormat.lotKey(item, key)).map(StockFormat::lot).orElse(null));
  }

  /** Returns the lots that have been used so far. */
  public List<LotInfo> known() {
    return List.copyOf(known.values());
  }

  public BigDecimal free(LotInfo lot) {
    return free.getOrDefault(lot, ZERO);
  }

  public BigDecimal sum() {
    return sum;
  }

  public BigDecimal paused() {
    return paused;
  }

  /** Returns all free units, in the order in which they are spent. */
  public List<Piece> pieces() {
    List<Piece> pieces = new ArrayList<>(free.size());
    free.forEach((lot, amount) -> pieces.add(new Piece(lot, amount)));
    return pieces;
  }

  /** Adds a signed amount. */
  public void add(LotInfo lot, BigDecimal amount) {
    put(lot, amount);
    if (lot.key() != LotInfo.UNDATED) {
      changes.merge(lot.key(), amount, BigDecimal::add);
    }
  }

  private void put(LotInfo lot, BigDecimal amount) {
    known.putIfAbsent(lot.key(), lot);
    if (free.merge(lot, amount, BigDecimal::add).signum() == 0) {
      free.remove(lot);
    }
    sum = sum.add(amount);
    paused = lot.paused() ? paused.add(amount) : paused;
  }

  /** Removes up to so much of the first lots that pass the test. */
  List<Piece> take(Predicate<LotInfo> which, BigDecimal amount) {
    List<Piece> taken = new ArrayList<>(1);
    BigDecimal rest = amount;
    for (Iterator<LotInfo> lots = free.keySet().iterator(); rest.signum() > 0 && lots.hasNext(); ) {
      LotInfo lot = lots.next();
      if (which.test(lot)) {
        BigDecimal some = free(lot).min(rest);
        taken.add(new Piece(lot, some));
        rest = rest.subtract(some);
      }
    }
    for (Piece piece : taken) {
      add(requireNonNull(piece.lot()), piece.amount().negate());
    }
    return taken;
  }

  /** Adds units from elsewhere, and returns their lot here. A known name keeps what it has. */
  LotInfo receive(LotInfo arriving, BigDecimal amount) {
    LotInfo lot =
        arriving.name() != null
            ? find(arriving.key())
            : known.getOrDefault(arriving.key(), LotInfo.of(null, arriving.key()));
    if (lot == null || (lot.name() == null && lastAge > 0 && !free.containsKey(lot))) {
      lot = arriving.aged(lastAge + 1).pausing(false);
      remember(lot);
    }
    noteDeadline(lot);
    add(lot, amount);
    return lot;
  }

  /** Gives a lot another deadline or age, or pauses it. */
  public void change(LotInfo lot) {
    LotInfo old = lot(lot.key());
    BigDecimal amount = free(old);
    put(old, amount.negate());
    put(lot, amount);
    remember(lot);
    noteDeadline(lot);
  }

  private void noteDeadline(LotInfo lot) {
    latest = lot.deadline() == Micros.NEVER ? latest : Math.max(latest, lot.deadline());
  }

  private void remember(LotInfo lot) {
    log.add(requireNonNullElse(find(lot.key()), lot.aged(0)));
    known.put(lot.key(), lot);
    lastAge = Math.max(lastAge, lot.age());
    if (lot.key() != LotInfo.UNDATED) {
      rows.put(StockFormat.lotKey(item, lot.key()), StockFormat.encode(lot));
    }
  }

  public long nextDeadline() {
    return free.isEmpty() ? Micros.NEVER : free.firstKey().deadline();
  }

  /** Removes what is left of a lot whose deadline has come. */
  public Piece lapse(LotInfo lot) {
    Piece gone = new Piece(lot, free(lot));
    add(lot, gone.amount().negate());
    lapsedAt = Math.max(lapsedAt, lot.deadline());
    return gone;
  }

  public Piece lapseNext() {
    return lapse(free.firstKey());
  }

  /** Returns the time up to which lots have expired, by this clock or by a faster one. */
  public long lapsedBy(long now) {
    return Math.max(now, lapsedAt);
  }

  public boolean hasExpired(LotInfo lot, long now) {
    return lot.deadline() <= lapsedBy(now);
  }

  /** Returns what has changed of the lots since the last call. */
  public List<Part> drainChanges() {
    List<Part> drained = changes.isEmpty() ? List.of() : Part.listOf(changes);
    changes.clear();
    return drained;
  }

  /** Returns the free units by key, without undated stock. */
  public List<Part> parts() {
    List<Part> parts = new ArrayList<>(free.size());
    free.forEach(
        (lot, amount) -> {
          if (lot.key() != LotInfo.UNDATED) {
            parts.add(new Part(lot.key(), amount));
          }
        });
    parts.sort(Comparator.comparingLong(Part::lapsesAt));
    return parts;
  }

  Map<Long, LotInfo> storedLots() {
    Map<Long, LotInfo> lots = new HashMap<>(known);
    lots.values()
        .removeIf(lot -> lot.age() == 0 || lot.key() == LotInfo.UNDATED || !free.containsKey(lot));
    return lots;
  }

  long lapsedAt() {
    return lapsedAt;
  }

  public long latest() {
    return latest;
  }

  long lastAge() {
    return lastAge;
  }
}
