package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.StockLevel;
import dev.headroom.Units;
import dev.headroom.internal.Micros;
import dev.headroom.internal.format.DetailsFormat;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Details;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Figures;
import dev.headroom.internal.model.LevelMark;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.model.State;
import dev.headroom.internal.model.Trace;
import dev.headroom.internal.model.Trait;
import dev.headroom.internal.model.Unrecorded;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.stock.Counting;
import dev.headroom.internal.stock.Holder;
import dev.headroom.internal.stock.Inventory;
import dev.headroom.internal.stock.Piece;
import dev.headroom.internal.stock.Shelf;
import dev.headroom.internal.stock.SideRows;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An item of stock: enters in its figures and its history what its {@link Inventory} does. */
public final class StockAccount extends Account {
  private final Inventory inventory;
  private final Shelf shelf;
  private BigDecimal lostToExpiry;

  /** What the history must be told of the lots. */
  private final Map<Long, BigDecimal> partChanges = new TreeMap<>();

  /** The instant whose holds are being given back. Only all of them together cover what is owed. */
  private long expiring;

  private Details.@Nullable Unswept unswept;

  StockAccount(CounterRow before, SideRows rows, IntSupplier place) {
    this(before, DetailsFormat.decode(before), rows, place);
  }

  private StockAccount(CounterRow before, Details stored, SideRows rows, IntSupplier place) {
    super(before, stored, place);
    inventory = new Inventory(id, stored, spare(), rows);
    shelf = inventory.shelf();
    lostToExpiry = stored.stock().expired();
    unswept = stored.stock().unswept();
    expiring = before.nextDue();
  }

  public Inventory inventory() {
    return inventory;
  }

  /** Returns an item with as much available, for a question that names no lot. */
  public Account withoutLots(long now) {
    CounterRow row = row(limit.subtract(withheld()), used, before().version(), "");
    return asRead(new CounterRow.WithHolds(row, List.of()), now);
  }

  public BigDecimal lostToExpiry() {
    return lostToExpiry;
  }

  /** Returns the stock that is neither sold nor held, less what is owed, whatever the floor. */
  public BigDecimal spare() {
    return limit.add(floor).subtract(used);
  }

  /** Returns what is on hand, or any figure from {@code enough} up if that saves reading holds. */
  public BigDecimal onHandUpTo(BigDecimal enough, Holder.All holders) {
    return spare().compareTo(enough) >= 0
        ? spare()
        : holders.newestFirst().stream()
            .map(holder -> holder.claim().amount())
            .reduce(spare(), BigDecimal::add);
  }

  @Override
  public BigDecimal withheld() {
    return paused || shelf.paused().signum() == 0
        ? super.withheld()
        : shelf.paused().min(limit.subtract(used).max(ZERO));
  }

  @Override
  public boolean isPaused(@Nullable String name) {
    LotInfo lot = name == null ? null : shelf.find(name);
    return paused || (lot != null && lot.paused());
  }

  @Override
  public boolean knows(@Nullable String lot) {
    return lot == null || shelf.find(lot) != null;
  }

  @Override
  BigDecimal roomFor(@Nullable String name, Charge taken, boolean withBackorders) {
    BigDecimal room =
        available().add(withBackorders ? ZERO : floor.min(ZERO)).subtract(taken.amount());
    if (name != null) {
      LotInfo lot = shelf.find(name);
      BigDecimal free = lot == null || lot.paused() ? ZERO : shelf.free(lot);
      room = room.min(free.subtract(taken.lots().getOrDefault(name, ZERO)));
    }
    return room.max(ZERO);
  }

  @Override
  @Nullable CounterRejection rejection(ClaimChange amendment, boolean underTheRule, long now) {
    Charge more = amendment.more();
    if (more.isZero()) {
      return null;
    }
    CounterRejection unknown = unknownLot(more);
    if (unknown != null || !underTheRule) {
      return unknown;
    }
    if (paused) {
      return new CounterRejection(Reason.PAUSED, shortfall(more));
    }
    BigDecimal returning = ZERO;
    for (Piece piece : amendment.pieces()) {
      LotInfo lot = piece.lot();
      if (lot == null || !(lot.paused() || lot.deadline() <= shelf.lapsedBy(now))) {
        returning = returning.add(piece.amount());
      }
    }
    boolean fits = more.amount().subtract(returning).compareTo(available()) <= 0;
    for (Map.Entry<String, BigDecimal> line : more.lots().entrySet()) {
      if (line.getValue().signum() > 0) {
        LotInfo lot = requireNonNull(shelf.find(line.getKey()));
        if (lot.paused()) {
          return rejection(Reason.PAUSED, line.getKey(), line.getValue(), ZERO);
        }
        fits &= line.getValue().compareTo(shelf.free(lot)) <= 0;
      }
    }
    return fits ? null : new CounterRejection(Reason.INSUFFICIENT, shortfall(more));
  }

  /** Returns the lack of the first lot of which the line asks some, and which it has never had. */
  public @Nullable CounterRejection unknownLot(Charge line) {
    for (Map.Entry<String, BigDecimal> lot : line.lots().entrySet()) {
      if (lot.getValue().signum() > 0 && !knows(lot.getKey())) {
        return rejection(Reason.UNKNOWN_LOT, lot.getKey(), lot.getValue(), ZERO);
      }
    }
    return null;
  }

  /** Returns the first of these arriving lots whose name it knows with another deadline. */
  public Optional<CounterRejection> otherDeadline(List<Piece> arriving) {
    // All are looked up, so that one read serves them.
    List<CounterRejection> rejections = new ArrayList<>(0);
    for (Piece piece : arriving) {
      LotInfo lot = requireNonNull(piece.lot());
      LotInfo known = lot.name() == null ? null : shelf.find(lot.name());
      if (known != null && known.deadline() != lot.deadline()) {
        rejections.add(rejection(Reason.OTHER_DEADLINE, lot.name(), piece.amount(), ZERO));
      }
    }
    return rejections.stream().findFirst();
  }

  /** Returns a lack of the item, or of one lot of it. */
  public CounterRejection rejection(
      Reason reason, @Nullable String lot, BigDecimal requested, BigDecimal there) {
    return new CounterRejection(
        reason,
        new Verdict.Effect(id, false, requested, ZERO, used.add(there), used, Micros.NEVER)
            .with(lot == null ? Trace.NONE : Trace.naming(lot)));
  }

  /** It is of the first lot that is short, if any is. */
  @Override
  Verdict.Effect shortfall(Charge wanted, long fitsAt) {
    for (Map.Entry<String, BigDecimal> lot : wanted.lots().entrySet()) {
      BigDecimal room = roomFor(lot.getKey(), wanted.of(ZERO), true);
      if (lot.getValue().compareTo(room) > 0) {
        return rejection(Reason.INSUFFICIENT, lot.getKey(), lot.getValue(), room).shortfall();
      }
    }
    return super.shortfall(wanted, fitsAt);
  }

  @Override
  ClaimChange towards(Charge stood, boolean held, Charge wanted) {
    List<Piece> back = inventory.piecesOf(stood, held);
    List<Piece> kept = new ArrayList<>();
    Charge missing = move(back, wanted, kept);
    return new ClaimChange(
        claim(stood, kept).naming(wanted.lots()), claim(stood, back), back, missing);
  }

  @Override
  public @Nullable ClaimChange portion(Charge stood, boolean held, Charge line, boolean last) {
    List<Piece> rest = inventory.piecesOf(stood, held);
    if (last) {
      Collections.reverse(rest);
    }
    List<Piece> picked = new ArrayList<>();
    if (!move(rest, line, picked).isZero()) {
      return null;
    }
    Map<String, BigDecimal> stillNamed = new TreeMap<>(stood.lots());
    stillNamed.replaceAll(
        (name, amount) -> amount.min(Piece.sum(rest.stream().filter(isOf(name)).toList())));
    return new ClaimChange(
        claim(stood, rest).naming(stillNamed), claim(stood, picked), picked, stood.of(ZERO));
  }

  /** Moves a line's named lots and then the first other pieces. Returns what was not there. */
  private static Charge move(List<Piece> from, Charge line, List<Piece> to) {
    Map<String, BigDecimal> lots = new TreeMap<>(line.lots());
    lots.replaceAll((name, amount) -> Piece.move(from, isOf(name), amount, to));
    BigDecimal others = Piece.move(from, any -> true, line.ofAnyLot(), to);
    return line.of(lots.values().stream().reduce(others, BigDecimal::add)).naming(lots);
  }

  private static Predicate<Piece> isOf(String name) {
    return piece -> piece.lot() != null && name.equals(piece.lot().name());
  }

  private static Charge claim(Charge like, List<Piece> pieces) {
    return like.of(Piece.sum(pieces)).with(Piece.asClaimed(pieces), 0);
  }

  @Override
  ClaimChange.Result apply(Command command, ClaimChange amendment, boolean underTheRule, long now) {
    BigDecimal gone = inventory.giveBack(amendment.pieces(), now).negate();
    Charge more = amendment.more();
    boolean held = Trait.MOVES_HELD.appliesTo(command.op().operation());
    List<Piece> moved =
        inventory.take(requireNonNullElse(command.original(), command.nameText()), held, more);
    Charge stays = amendment.stays();
    Charge stands =
        stays
            .of(stays.amount().add(more.amount()))
            .with(Part.plus(stays.parts(), Piece.asClaimed(moved)), 0)
            .naming(held ? stays.lots() : Map.of());
    if (!amendment.pieces().isEmpty()) {
      moved.addAll(Piece.negated(amendment.pieces()));
    }

    BigDecimal change = atMostUsed(amendment.change());
    book(taking(command, more, change, gone), moved);
    if (underTheRule && change.signum() > 0) {
      tookUnderTheRule(change);
    }
    return new ClaimChange.Result(stands, effect(more, change, gone));
  }

  /** Enters a change of its limit, once the inventory has moved these signed units. */
  public Verdict.Effect book(Command command, BigDecimal change, List<Piece> units) {
    revision += change.signum() == 0 && units.isEmpty() ? 0 : 1;
    book(command.entry(ZERO, change), units);
    return effect(new Charge(id, change), ZERO, change);
  }

  private void book(Entry entry, List<Piece> units) {
    inventory.cover();
    enter(entry.with(Piece.trace(units)));
  }

  @Override
  void enter(Entry entry) {
    List<Part> lots = shelf.drainChanges();
    lots.forEach(part -> partChanges.merge(part.lapsesAt(), part.amount(), BigDecimal::add));
    lostToExpiry = lostToExpiry.add(entry.expired());
    detailsChanged();
    // An earlier level must see an expiry from its deadline on, and not from this transaction.
    Entry dated = entry.operation() == Operation.EXPIRE ? entry.returning(lots) : entry;
    super.enter(dated.with(entry.trace().holding(inventory.drainHeldChanges())));
  }

  /**
   * Adds and removes free units, for a restock or a transfer. What stands is what a {@link
   * Withdrawal} needs.
   */
  ClaimChange.Result receive(Command command, List<Piece> units) {
    opened |= before().version() == 0;
    Charge receipt = new Charge(id, Piece.sum(units)).with(Piece.byLot(units), 0);
    if (units.isEmpty()) {
      return new ClaimChange.Result(receipt, null);
    }
    long firstDebt = inventory.firstDebt();
    BigDecimal owed = inventory.owed();
    Verdict.Effect effect = book(command, receipt.amount(), inventory.receive(units));
    if (receipt.amount().signum() < 0 && used.compareTo(limit) <= 0) {
      movedOut(receipt.amount().negate());
    }
    BigDecimal covered = owed.subtract(inventory.owed());
    List<Part> mark =
        covered.signum() > 0 ? List.of(new Part(LotInfo.OWED + firstDebt, covered)) : List.of();
    return new ClaimChange.Result(receipt.with(Part.plus(receipt.parts(), mark), 0), effect);
  }

  public Counting counting(Holder.All holders, long now) {
    return new Counting(
        inventory,
        holders,
        new LevelMark.Moment(before().version() + 1, now),
        recounts,
        lostToExpiry);
  }

  /** Books the counts that were accepted, of which this is the first. */
  public Verdict.Effect recount(Command command, Counting counting, StockLevel.Count count) {
    StockLevel level = count.level();
    boolean isWhole = level.counter().lotName().isEmpty();
    Figures from = new Figures(level.balance().limit(), level.balance().used());
    boolean movedOn = isWhole && level.asOf().isEmpty() && !from.equals(new Figures(limit, used));
    Entry.Counted told =
        new Entry.Counted(
            movedOn ? from : null, ++recounts, counting.at(), isWhole ? count.onHand() : null);
    Verdict.Effect effect = book(command, counting.change(), counting.apply());
    entries.add(entries.remove(entries.size() - 1).with(told));
    return effect;
  }

  /** Books, for a repair, what an earlier count should have booked as well. */
  public Verdict.Effect correctCount(
      Command command, List<Part> change, Holder.All holders, long now) {
    Counting counting = counting(holders, now);
    counting.accept(change);
    Entry entry = new Entry(Operation.RECOUNT, command.nameText(), null, ZERO, counting.change());
    book(entry.with(new Entry.Counted(null, ++recounts, now, null)), counting.apply());
    revision++;
    return effect(new Charge(id, counting.change()), ZERO, counting.change());
  }

  /** The floor is kept off the limit, so that the one rule holds it. */
  public Verdict.Effect setFloor(Command command, BigDecimal newFloor) {
    Charge change = new Charge(id, floor.subtract(newFloor));
    floor = newFloor;
    return changeLimit(command, change);
  }

  /** Gives a named lot another deadline or pause. The movement has its free units. */
  public Verdict.Effect change(Command command, LotInfo lot, long now) {
    boolean changes = !lot.equals(shelf.lot(lot.key()));
    shelf.change(lot);
    boolean movesDeadline = command.op().operation() == Operation.SET_DEADLINE;
    boolean voids = movesDeadline && lot.deadline() <= shelf.lapsedBy(now);
    BigDecimal change = voids ? shelf.lapse(lot).amount().negate() : ZERO;
    inventory.cover();
    List<Units> named = changes ? List.of(lot.units(change)) : List.of();
    Entry entry = command.entry(ZERO, change).with(new Trace(named, ZERO, List.of(), ZERO));
    enter(movesDeadline ? entry.with(new Entry.Counted(null, ++recounts, now, null)) : entry);
    return effect(new Charge(id, change), ZERO, change);
  }

  @Override
  void giveBack(HoldRow hold, long due) {
    if (unswept == null || due != expiring) {
      finishExpiring();
      lapseLots(due - 1);
      expiring = due;
      unswept = new Details.Unswept(new Figures(limit, used), withheld());
      lapseLots(due);
    }
    List<Piece> back = inventory.piecesOf(Charge.of(id, List.of(hold)), true);
    BigDecimal gone = inventory.giveBack(back, due).negate();
    BigDecimal change = atMostUsed(hold.amount().negate());
    enter(expiry(hold.request().text(), change, gone, due).with(Piece.trace(Piece.negated(back))));
  }

  private void finishExpiring() {
    if (unswept == null) {
      return;
    }
    unswept = null;
    inventory.cover();
    // The instant's last entry tells of what it has covered.
    Entry last = entries.isEmpty() ? null : entries.get(entries.size() - 1);
    enter(expiry("", ZERO, ZERO, expiring));
    if (last != null) {
      Entry covering = entries.get(entries.size() - 1);
      keepEntries(entries.size() - 1);
      entries.set(
          entries.size() - 1,
          last.returning(Part.plus(last.returned(), covering.returned()))
              .with(last.trace().holding(Part.plus(last.trace().held(), covering.trace().held()))));
    }
  }

  /** While holds are left due, its time stops where the next of them will go on. */
  @Override
  void lapse(long now, long firstDeadlineLeft) {
    if (firstDeadlineLeft > now || firstDeadlineLeft != expiring) {
      finishExpiring();
    }
    lapseLots(Math.min(now, firstDeadlineLeft - 1));
  }

  @Override
  void lapse(long now) {
    lapse(now, Micros.NEVER);
  }

  private void lapseLots(long time) {
    while (shelf.nextDeadline() <= time) {
      long deadline = shelf.nextDeadline();
      List<Piece> gone = Piece.negated(List.of(shelf.lapseNext()));
      enter(expiry("", ZERO, Piece.sum(gone), deadline).with(Piece.trace(gone)));
    }
  }

  private static Entry expiry(String request, BigDecimal used, BigDecimal limit, long due) {
    return new Entry(Operation.EXPIRE, request, null, used, limit).dueAt(due);
  }

  @Override
  public Verdict.Effect repair(
      Command command,
      BigDecimal usedChange,
      BigDecimal floorChange,
      Charge limitChange,
      Unrecorded lacking,
      long now) {
    Verdict.Effect effect =
        super.repair(command, usedChange, floorChange, limitChange, lacking, now);
    inventory.rebase(List.of(), spare());
    return effect;
  }

  @Override
  void restore(List<Part> unrecorded, List<Part> lost) {
    inventory.rebase(Part.plus(unrecorded, lost), spare());
    var unused = shelf.drainChanges();
    unrecorded.forEach(part -> partChanges.merge(part.lapsesAt(), part.amount(), BigDecimal::add));
    detailsChanged();
  }

  @Override
  void close() {
    inventory.write();
  }

  @Override
  List<Part> partChanges() {
    return partChanges.isEmpty() ? List.of() : Part.listOf(partChanges);
  }

  @Override
  public State state() {
    return inventory.state(paused);
  }

  @Override
  Details ownDetails() {
    return inventory.details(lostToExpiry, unswept);
  }

  /** Notes that held pieces are sold. */
  void sell(List<Piece> pieces) {
    inventory.sell(pieces);
    detailsChanged();
  }

  /** The sweeper comes for a lot, so that the history tells of it. */
  @Override
  long due() {
    return Math.min(nextDue, shelf.nextDeadline());
  }
}
