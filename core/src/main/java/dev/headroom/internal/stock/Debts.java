package dev.headroom.internal.stock;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.internal.format.StockFormat;
import dev.headroom.internal.model.Debt;
import dev.headroom.internal.model.Details;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Part;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.LedgerKey;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An item's queue of {@link Debt debts}. Its row has the sums, and side rows the pages. */
final class Debts {
  private final CounterId item;
  private final SideRows rows;
  private final long storedNext;

  /** Each by {@link #slot}. */
  private final Map<Long, NavigableMap<Long, Debt>> pages = new HashMap<>(0);

  private final Set<Long> changedPages = new HashSet<>(0);
  private long first;
  private long next;
  private BigDecimal owed;
  private List<Part> heldCovers;

  Debts(CounterId item, Details stored, SideRows rows) {
    this.item = item;
    this.rows = rows;
    first = stored.state().firstDebt();
    next = stored.state().nextDebt();
    storedNext = next;
    owed = stored.state().owed();
    heldCovers = stored.stock().heldCovers();
  }

  /** Of one debt, the share that is sold comes before the one that is held. */
  private static long slot(long number, boolean held) {
    return 2 * number + (held ? 1 : 0);
  }

  private boolean isStored(long page) {
    return page * Debt.PER_PAGE < storedNext;
  }

  private NavigableMap<Long, Debt> page(long number) {
    return pages.computeIfAbsent(number, this::read);
  }

  private NavigableMap<Long, Debt> read(long number) {
    LedgerKey key = StockFormat.debtsKey(item, number);
    NavigableMap<Long, Debt> page = new TreeMap<>();
    if (isStored(number) || rows.has(key)) {
      for (Debt debt : rows.get(key).map(StockFormat::debts).orElse(List.of())) {
        page.put(slot(debt.number(), debt.held()), debt);
      }
    }
    return page;
  }

  /** Returns a request's share of a debt, or else the debt that it shares with others. */
  @Nullable Debt find(long number, boolean held) {
    NavigableMap<Long, Debt> page = page(number / Debt.PER_PAGE);
    Debt own = page.get(slot(number, held));
    Debt sold = page.get(slot(number, false));
    return own != null || sold == null || !sold.request().isEmpty() ? own : sold;
  }

  /** Returns a claim's parts with the present numbers of its debts. */
  List<Part> asNumberedNow(List<Part> parts) {
    Map<Long, BigDecimal> sums = new TreeMap<>();
    for (Part part : parts) {
      long key = part.lapsesAt();
      Debt debt = LotInfo.isDebt(key) ? find(key - LotInfo.OWED, false) : null;
      for (; debt != null && debt.movedTo() > debt.number(); debt = find(debt.movedTo(), false)) {
        key = LotInfo.OWED + debt.movedTo();
      }
      sums.merge(key, part.amount(), BigDecimal::add);
    }
    return Part.listOf(sums);
  }

  /** Gives a debt the next number, which its old place points to. Returns its shares. */
  List<Debt> moveToEnd(long number) {
    List<Debt> shares =
        List.copyOf(
            page(number / Debt.PER_PAGE)
                .subMap(slot(number, false), slot(number + 1, false))
                .values());
    for (Debt share : shares) {
      put(new Debt(next, share.held(), share.request(), share.owed(), share.covers()));
      put(new Debt(number, share.held(), share.request(), ZERO, List.of()));
    }
    put(new Debt(number, false, shares.get(0).request(), ZERO, List.of(), next++));
    return shares;
  }

  private void put(Debt debt) {
    long number = debt.number() / Debt.PER_PAGE;
    long slot = slot(debt.number(), debt.held());
    Debt old = debt.isEmpty() ? page(number).remove(slot) : page(number).put(slot, debt);
    changedPages.add(number);
    owed = owed.add(debt.owed()).subtract(old == null ? ZERO : old.owed()).max(ZERO);
    if (debt.held()) {
      heldCovers =
          Part.plus(
              heldCovers,
              Part.plus(debt.covers(), Part.negated(old == null ? List.of() : old.covers())));
    }
    first = debt.owed().signum() > 0 ? Math.min(first, debt.number()) : first;
  }

  Piece open(String request, boolean held, BigDecimal amount) {
    first = first();
    put(new Debt(next, held, request, amount, List.of()));
    return new Piece(null, amount, held, next++);
  }

  /** Takes a piece out of its debt. */
  void remove(Piece piece) {
    Debt debt = piece.debt() == Piece.DIRECT ? null : find(piece.debt(), piece.held());
    if (debt != null) {
      put(debt.plus(piece.key(), piece.amount().negate()));
    }
  }

  /** Moves a piece from its debt's held share to the sold one. */
  void sell(Piece piece) {
    Debt held = piece.debt() == Piece.DIRECT ? null : find(piece.debt(), true);
    if (held != null && held.held()) {
      Debt none = new Debt(held.number(), false, held.request(), ZERO, List.of());
      put(requireNonNullElse(find(held.number(), false), none).plus(piece.key(), piece.amount()));
      remove(piece);
    }
  }

  /** Makes a piece that has covered a sold debt owed again. Returns that debt as it was. */
  Debt reopen(Piece piece) {
    first = first();
    Debt debt = requireNonNull(find(piece.debt(), false));
    put(debt.covered(piece.key(), piece.amount().negate()));
    return debt;
  }

  /** Gives units to one debt, out of turn. Returns that debt as it was. */
  Debt cover(Piece owing, Piece units) {
    Debt debt = requireNonNull(find(owing.debt(), owing.held()));
    put(debt.covered(units.key(), units.amount()));
    return debt;
  }

  /** Returns the debts of which something is still owed, the oldest first. */
  List<Debt> owing() {
    List<Debt> owing = new ArrayList<>();
    for (long page = first() / Debt.PER_PAGE;
        owed.signum() > 0 && page * Debt.PER_PAGE < next;
        page++) {
      page(page).values().stream().filter(debt -> debt.owed().signum() > 0).forEach(owing::add);
    }
    return owing;
  }

  /** Gives units, no more than are owed, to the oldest debts, and tells of each that gets some. */
  void cover(List<Piece> units, BiConsumer<Debt, Piece> covered) {
    BigDecimal stillOwed = owed.subtract(Piece.sum(units));
    long start = first / Debt.PER_PAGE;
    for (long number = start; !units.isEmpty() && number * Debt.PER_PAGE < next; number++) {
      if (isStored(number) && !rows.require(StockFormat.debtsKey(item, number))) {
        double share = Piece.sum(units).doubleValue() / owed.doubleValue();
        long likely = (long) (share * (next / Debt.PER_PAGE - number + 1));
        want(number, number + Math.max(likely, number - start));
        break;
      }
      for (Debt debt : List.copyOf(page(number).tailMap(slot(first, false)).values())) {
        if (!units.isEmpty() && debt.owed().signum() > 0) {
          cover(debt, units, covered);
        }
      }
      if (!units.isEmpty()) {
        // As text, the pages of a very large delivery take a tenth of the room.
        write(number);
        pages.remove(number);
        first = Math.min(next, (number + 1) * Debt.PER_PAGE);
      }
    }
    owed = stillOwed;
  }

  private void cover(Debt debt, List<Piece> units, BiConsumer<Debt, Piece> covered) {
    first = debt.number();
    List<Piece> given = new ArrayList<>(1);
    Piece.move(units, any -> true, debt.owed(), given);
    Debt after = debt;
    for (Piece piece : given) {
      after = after.covered(piece.key(), piece.amount());
      covered.accept(debt, piece);
    }
    put(after);
  }

  /**
   * Returns up to so much of a lot that has covered sales, from this debt on, the newest first.
   *
   * @param most how much a sale may lose
   */
  List<Piece> covers(long from, LotInfo lot, Function<String, BigDecimal> most, BigDecimal amount) {
    List<Piece> found = new ArrayList<>();
    Map<String, BigDecimal> left = new HashMap<>();
    BigDecimal rest = amount;
    long last = (next - 1) / Debt.PER_PAGE;
    for (long number = last; rest.signum() > 0 && number >= from / Debt.PER_PAGE; number--) {
      if (isStored(number) && !rows.require(StockFormat.debtsKey(item, number))) {
        want(Math.max(from / Debt.PER_PAGE, 2 * number - last), number);
        break;
      }
      for (Debt debt : page(number).tailMap(slot(from, false), true).descendingMap().values()) {
        BigDecimal some = debt.held() ? ZERO : Part.at(debt.covers(), lot.key()).min(rest);
        some = some.signum() > 0 ? some.min(left.computeIfAbsent(debt.request(), most)) : ZERO;
        if (some.signum() > 0) {
          found.add(new Piece(lot, some, false, debt.number()));
          left.merge(debt.request(), some, BigDecimal::subtract);
          rest = rest.subtract(some);
        }
      }
    }
    return found;
  }

  /** Reading ahead keeps the number of plans for a long queue small. */
  private void want(long fromPage, long toPage) {
    for (long page = fromPage; page <= toPage && isStored(page); page++) {
      rows.require(StockFormat.debtsKey(item, page));
    }
  }

  void write() {
    List.copyOf(changedPages).forEach(this::write);
  }

  private void write(long number) {
    if (changedPages.remove(number)) {
      rows.put(StockFormat.debtsKey(item, number), StockFormat.encodeDebts(page(number).values()));
    }
  }

  long first() {
    return owed.signum() == 0 ? next : first;
  }

  long next() {
    return next;
  }

  BigDecimal owed() {
    return owed;
  }

  List<Part> heldCovers() {
    return heldCovers;
  }

  void restoreHeldCovers(List<Part> covers) {
    heldCovers = heldCovers.isEmpty() ? covers : heldCovers;
  }
}
