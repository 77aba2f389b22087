package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.Units;
import dev.headroom.internal.Micros;
import dev.headroom.internal.format.DetailsFormat;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Details;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.model.State;
import dev.headroom.internal.model.Trace;
import dev.headroom.internal.model.Trait;
import dev.headroom.internal.model.Unrecorded;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.stock.Holder;
import dev.headroom.internal.stock.Inventory;
import dev.headroom.internal.stock.Piece;
import dev.headroom.internal.stock.Shelf;
import dev.headroom.internal.stock.SideRows;
import dev.headroom.internal.stock.Withdrawal;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** An item of stock: records in its figures and its history what its {@link Inventory} does. */
public final class StockAccount extends Account {
  private final Inventory inventory;
  private final Shelf shelf;
  private final StockChecks checks;
  private final StockExpiry expiry;

  /** What the history must be told of the lots. */
  private final Map<Long, BigDecimal> partChanges = new TreeMap<>();

  StockAccount(CounterRow before, SideRows rows, IntSupplier place) {
    this(before, DetailsFormat.decode(before), rows, place);
  }

  private StockAccount(CounterRow before, Details stored, SideRows rows, IntSupplier place) {
    super(before, stored, place);
    inventory = new Inventory(id, stored, spare(), rows);
    shelf = inventory.shelf();
    checks = new StockChecks(this);
    expiry = new StockExpiry(this, stored.stock().unswept());
  }

  public Inventory inventory() {
    return inventory;
  }

  /** Returns an item with as much available, for a question that names no lot. */
  public Account withoutLots(long now) {
    CounterRow row = row(limit.subtract(withheld()), used, before().version(), "");
    return asRead(new CounterRow.WithHolds(row, List.of()), now);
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

  public StockChecks checks() {
    return checks;
  }

  @Override
  BigDecimal roomFor(@Nullable String lot, Charge taken, boolean withBackorders) {
    return checks.roomFor(lot, taken, withBackorders);
  }

  @Override
  @Nullable CounterRejection rejection(ClaimChange change, boolean underTheRule, long now) {
    return checks.rejection(change, underTheRule, now);
  }

  @Override
  Verdict.Effect shortfall(Charge wanted, long fitsAt) {
    return checks.shortLot(wanted).orElseGet(() -> super.shortfall(wanted, fitsAt));
  }

  @Override
  ClaimChange towards(Charge stood, boolean held, Charge wanted) {
    return StockClaims.towards(inventory.piecesOf(stood, held), stood, wanted);
  }

  @Override
  public @Nullable ClaimChange portion(Charge stood, boolean held, Charge line, boolean last) {
    return StockClaims.portion(inventory.piecesOf(stood, held), stood, line, last);
  }

  /** Returns a rejection that names the item, or one lot of it. */
  public CounterRejection rejection(
      Reason reason, @Nullable String lot, BigDecimal requested, BigDecimal there) {
    return new CounterRejection(
        reason,
        new Verdict.Effect(id, false, requested, ZERO, used.add(there), used, Micros.NEVER)
            .with(lot == null ? Trace.NONE : Trace.naming(lot)));
  }

  @Override
  ClaimChange.Result apply(Command command, ClaimChange change, boolean underTheRule, long now) {
    String request = requireNonNullElse(command.original(), command.nameText());
    Operation operation = command.op().operation();
    boolean held = Trait.MOVES_HELD.appliesTo(operation);
    Charge stays = change.stays();
    Charge more = change.more();
    Map<String, BigDecimal> named =
        switch (operation) {
          case ADJUST, CONFIRM, SETTLE, REFUND -> command.lotsOf(id);
          default -> more.lots();
        };
    List<Piece> back =
        held
            ? change.pieces()
            : inventory.standIns().giveUp(request, change.pieces(), stays, named);
    BigDecimal gone = Piece.sum(inventory.giveBack(request, back, now)).negate();
    if (!held && !back.isEmpty()) {
      stays = inventory.standIns().separateFrom(request, stays, change.back());
    }
    List<Piece> moved = inventory.take(request, held, more);
    Charge stands =
        stays
            .of(stays.amount().add(more.amount()))
            .with(Part.plus(stays.parts(), Piece.asClaimed(moved)), 0)
            .naming(held ? stays.lots() : Map.of());
    back.forEach(piece -> moved.add(piece.negated()));

    BigDecimal usedChange = atMostUsed(change.change());
    List<Part> left =
        operation == Operation.REFUND && inventory.hasLots()
            ? inventory.standIns().unitsOf(request, stands)
            : List.of();
    coverAndEnter(taking(command, more, usedChange, gone).naming(named, List.of(), left), moved);
    if (underTheRule && usedChange.signum() > 0) {
      tookUnderTheRule(usedChange);
    }
    return new ClaimChange.Result(stands, effect(more, usedChange, gone));
  }

  /** Records a write-off, once the inventory has moved these signed units. */
  public Verdict.Effect writeOff(Command command, BigDecimal change, List<Piece> units) {
    return changeStock(command.entry(ZERO, change).naming(command.lotsOf(id)), units);
  }

  /** Records the entry of a recount, once the inventory has moved these signed units. */
  public Verdict.Effect recount(Entry entry, List<Piece> units) {
    recounts++;
    return changeStock(entry, units);
  }

  /** Records a change of its limit, once the inventory has moved these signed units. */
  public Verdict.Effect changeStock(Entry entry, List<Piece> units) {
    BigDecimal change = entry.limitChange();
    revision += change.signum() == 0 && units.isEmpty() ? 0 : 1;
    coverAndEnter(entry, units);
    return effect(new Charge(id, change), ZERO, change);
  }

  private void coverAndEnter(Entry entry, List<Piece> units) {
    inventory.cover();
    enter(entry.with(Piece.trace(units)));
  }

  @Override
  void enter(Entry entry) {
    List<Part> lots = shelf.drainChanges();
    lots.forEach(part -> partChanges.merge(part.lapsesAt(), part.amount(), BigDecimal::add));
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
    if (units.isEmpty()) {
      return new ClaimChange.Result(new Charge(id, ZERO), null);
    }
    long firstDebt = inventory.firstDebt();
    BigDecimal owed = inventory.owed();
    BigDecimal change = Piece.sum(units);
    List<Long> arrivals =
        units.stream().filter(piece -> piece.amount().signum() > 0).map(Piece::key).toList();
    Entry entry =
        command
            .entry(ZERO, change)
            .naming(
                arrivals.size() < units.size() ? command.lotsOf(id) : Map.of(),
                arrivals.size() > 1 ? arrivals : List.of(),
                List.of());
    Verdict.Effect effect = changeStock(entry, inventory.receive(units));
    if (change.signum() < 0 && used.compareTo(limit) <= 0) {
      movedOut(change.negate());
    }
    return new ClaimChange.Result(
        Withdrawal.receipt(inventory, units, firstDebt, owed.subtract(inventory.owed())), effect);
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
    enter(command.entry(ZERO, change).with(new Trace(named, ZERO)));
    return effect(new Charge(id, change), ZERO, change);
  }

  @Override
  void giveBack(HoldRow hold, long due) {
    expiry.giveBack(hold, due);
  }

  @Override
  void lapse(long now, long firstDeadlineLeft) {
    expiry.passTime(now, firstDeadlineLeft);
  }

  @Override
  void lapse(long now) {
    lapse(now, Micros.NEVER);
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
    return inventory.details(expiry.unswept());
  }

  /** Notes that held pieces are sold. */
  void sell(String hold, List<Piece> pieces) {
    inventory.sell(hold, pieces);
    detailsChanged();
  }

  /** The sweeper comes for a lot, so that the history tells of it. */
  @Override
  long due() {
    return Math.min(nextDue, shelf.nextDeadline());
  }
}
