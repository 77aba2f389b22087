package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.Operation;
import dev.headroom.Rule;
import dev.headroom.StockLevel;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Definition;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Figures;
import dev.headroom.internal.model.Item;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.model.Quote;
import dev.headroom.internal.model.Unrecorded;
import dev.headroom.internal.model.Verdict;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** One counter while a plan is made, and afterwards what must be written for it. */
public final class Account {
  /** What comes back first fills backorders. The SQL views go by this order too. */
  static final Comparator<HoldRow> EXPIRY_ORDER =
      Comparator.comparingLong(HoldRow::expiresAt)
          .thenComparing(hold -> hold.lapsesAt() != Micros.NEVER)
          .thenComparingLong(HoldRow::lapsesAt)
          .thenComparing(HoldRow::request);

  private final CounterRow before;
  private final Kind kind;
  private final Breakdown breakdown;
  private final List<Entry> entries = new ArrayList<>();
  private final List<Integer> places = new ArrayList<>();
  private final IntSupplier place;
  private final List<RequestId> expired = new ArrayList<>(0);

  private CounterId id;
  private boolean opened;
  private BigDecimal openingLimit;
  private BigDecimal limit;
  private BigDecimal used;
  private long revision;
  private long recounts;
  private BigDecimal floor;
  private CounterRow.Source source;
  private long limitAt;
  private long nextDue;
  private long startsAt;
  private long resetsAt;

  private BigDecimal taken = ZERO;
  private BigDecimal movedOut = ZERO;
  private BigDecimal limitAtLastTake = ZERO;
  private BigDecimal usedAtLastTake = ZERO;

  private Account(CounterRow before) {
    this(before, () -> 0);
  }

  /** The supplier gives the number of the change that is being made. */
  Account(CounterRow before, IntSupplier place) {
    this.before = before;
    this.place = place;
    kind = Kind.of(before.id());
    id = before.id();
    openingLimit = before.limit();
    limit = before.limit();
    used = before.used();
    revision = before.revision();
    recounts = before.recounts();
    floor = before.floor();
    source = before.source();
    limitAt = before.limitAt();
    nextDue = before.nextDue();
    startsAt = before.startsAt();
    resetsAt = before.resetsAt();
    breakdown = new Breakdown(before);
  }

  /**
   * Returns the counter as a write would find it at that time, with nothing counted that has
   * expired.
   */
  public static Account asRead(CounterRow.WithHolds found, long now) {
    Account account = new Account(found.row());
    for (HoldRow.Sum holds : found.holds()) {
      account.expire("", holds.lapsesAt(), holds.due(), now);
    }
    account.lapse(now);
    return account;
  }

  /**
   * Returns the row with these due holds given back, each at its own deadline, as a write would.
   */
  public static CounterRow afterExpiry(CounterRow row, List<HoldRow> due, long now) {
    Account account = new Account(row);
    due.stream().sorted(EXPIRY_ORDER).forEach(hold -> account.expire(hold, now));
    return account.row(account.limit, account.used, row.version(), account.breakdown.encoded());
  }

  /** Gives a counter that is only read the limit and the end that a write would meet. */
  public void assume(BigDecimal limit, long resetsAt) {
    this.limit = limit;
    this.resetsAt = resetsAt;
  }

  /** Opens the row at its first use, and from then on follows the definition's zone and amount. */
  public void meet(Command command, Item item, Quote quote, long now) {
    CounterRow row = figures();
    boolean first = row.version() == 0;
    if (first || quote.definition().amount() != Definition.Implied.UNKNOWN) {
      id = item.id();
      startsAt = item.startsAt();
      resetsAt = item.resetsAt();
    }
    BigDecimal amount = quote.replaces(row, now) ? quote.amount() : null;
    if (amount != null) {
      follow(quote.source(), quote.at());
    }
    if (first) {
      opened = true;
      openingLimit = requireNonNullElse(amount, ZERO);
      limit = openingLimit;
    } else if (amount != null && amount.compareTo(limit) != 0) {
      enter(new Entry(Operation.SET_LIMIT, command.nameText(), null, ZERO, amount.subtract(limit)));
    }
  }

  /** Makes an item of stock known, although nothing moves. */
  void open() {
    opened |= before.version() == 0;
  }

  /** Returns what takes back a {@link #meet} that follows. */
  Runnable undoOfMeeting() {
    CounterRow row = figures();
    boolean wasOpened = opened;
    BigDecimal opening = openingLimit;
    int entriesBefore = entries.size();
    return () -> {
      id = row.id();
      startsAt = row.startsAt();
      resetsAt = row.resetsAt();
      follow(row.source(), row.limitAt());
      limit = row.limit();
      opened = wasOpened;
      openingLimit = opening;
      entries.subList(entriesBefore, entries.size()).clear();
      places.subList(entriesBefore, places.size()).clear();
    };
  }

  /** Notes where the limit comes from now. */
  public void follow(CounterRow.Source source, long at) {
    this.source = source;
    this.limitAt = at;
  }

  boolean fits(BigDecimal amount) {
    return amount.signum() <= 0 || Rule.canDeduct(limit, used, amount);
  }

  BigDecimal available() {
    return limit.subtract(used).max(ZERO);
  }

  /** Returns {@code limit - used} once all that leaves a rolling window by then has left. */
  BigDecimal roomAt(long time) {
    return limit.subtract(used).add(kind == Kind.ROLLING ? parts().sumUpTo(time) : ZERO);
  }

  /** Returns the stock that is neither sold nor held, whatever the floor; or less backorders. */
  private BigDecimal spare() {
    return limit.add(floor).subtract(used);
  }

  Verdict.Effect shortfall(Charge wanted) {
    return shortfall(
        wanted,
        kind == Kind.ROLLING
            ? parts().whenLapsed(used.add(wanted.amount()).subtract(limit))
            : resetsAt);
  }

  Verdict.Effect shortfall(Charge wanted, long fitsAt) {
    return new Verdict.Effect(id, wanted.named(), wanted.amount(), ZERO, limit, used, fitsAt);
  }

  /**
   * Returns why the stock that a signed change takes away is not all there, lot by lot; or null if
   * it is.
   */
  public Verdict.@Nullable Effect lackFor(Charge change) {
    BigDecimal needed = change.undated().negate().max(ZERO);
    BigDecimal there = needed.min(spare().max(ZERO).subtract(parts().sum()));
    for (Part part : Part.negated(change.parts())) {
      needed = needed.add(part.amount().max(ZERO));
      there = there.add(part.amount().max(ZERO).min(parts().at(part.lapsesAt())));
    }
    return there.compareTo(needed) >= 0
        ? null
        : new Verdict.Effect(id, false, needed, ZERO, used.add(there), used, resetsAt);
  }

  /**
   * Returns the amount with how it lapses, as it is about to be used. {@link #raise} must follow.
   */
  Charge allot(Charge more, long now) {
    return more.with(breakdown.take(id, more.amount(), spare().max(ZERO), now), resets());
  }

  /** Raises {@code used}. Under the rule, the amount must be one that {@link #fits}. */
  Verdict.Effect raise(Command command, Charge more, boolean underTheRule) {
    Entry entry = entry(command, more, more.amount(), ZERO);
    if (entry.note() != null && entry.requestId().isEmpty()) {
      entry = entry.ofCall(command.items().size() == 1 ? Entry.ALONE : place.getAsInt() + 1);
    }
    enter(entry);
    if (underTheRule) {
      tookUnderTheRule(more.amount());
    }
    return effect(more, more.amount(), ZERO);
  }

  /**
   * A transfer lowers the limit, but the conditional UPDATE checks it as if it raised {@code used}.
   */
  void movedOut(BigDecimal amount) {
    movedOut = movedOut.add(amount);
    tookUnderTheRule(amount);
  }

  private void tookUnderTheRule(BigDecimal amount) {
    taken = taken.add(amount);
    limitAtLastTake = limit.add(movedOut);
    usedAtLastTake = used.add(movedOut);
  }

  /** Lowers {@code used}. Returns null if that frees nothing. */
  Verdict.@Nullable Effect giveBack(Command command, Charge back, long now) {
    Kind.Change change = changeFor(back, now);
    if (change.used().signum() == 0) {
      return null;
    }
    enter(entry(command, back, change.used(), change.limit()));
    return effect(back, change.used(), change.limit());
  }

  private Kind.Change changeFor(Charge back, long now) {
    Kind.Change change = breakdown.giveBack(back, now);
    // A finished window that retention has deleted has nothing left to give back.
    return new Kind.Change(change.used().max(used.max(ZERO).negate()), change.limit());
  }

  /** Adds a signed amount to a limit; or to stock, with its lots. */
  public Verdict.Effect changeLimit(Command command, Charge change) {
    breakdown.add(change.parts());
    enter(entry(command, change, ZERO, change.amount()));
    revision += kind == Kind.STOCK && !(change.isZero() && change.parts().isEmpty()) ? 1 : 0;
    return effect(change, ZERO, change.amount());
  }

  /** Returns a change of stock that is about to be made, with what of it will be backordered. */
  Charge withBackorder(Charge change) {
    BigDecimal missing = change.amount().negate().subtract(spare().max(ZERO));
    return missing.signum() <= 0
        ? change
        : change.with(Part.plus(change.parts(), List.of(breakdown.backorder(missing.negate()))), 0);
  }

  /** Makes the change that undoes one from {@link #withBackorder}. */
  public Verdict.Effect undoReceipt(Command command, Charge undo, long now) {
    return changeLimit(command, breakdown.withdraw(undo, now));
  }

  /** Corrects stock by what a count differs from its level. */
  public Verdict.Effect recount(Command command, StockLevel.Count count, long now) {
    BigDecimal difference = count.onHand().subtract(count.level().onHand());
    Charge change =
        difference.signum() < 0
            ? breakdown.lose(id, difference.negate(), count.level().lots(), spare(), now).negated()
            : new Charge(id, difference);
    recounts += change.isZero() ? 0 : 1;
    Figures from = new Figures(count.level().balance().limit(), count.level().balance().used());
    boolean movedOn = count.level().asOf().isEmpty() && !from.equals(new Figures(limit, used));
    Verdict.Effect effect = changeLimit(command, change);
    if (movedOn) {
      entries.add(entries.remove(entries.size() - 1).with(new Entry.Counted(from)));
    }
    return effect;
  }

  /** The floor is kept off the limit, so that the one rule holds it. */
  public Verdict.Effect setFloor(Command command, BigDecimal newFloor) {
    Charge change = new Charge(id, floor.subtract(newFloor));
    floor = newFloor;
    enter(command.entry(ZERO, change.amount()));
    return effect(change, ZERO, change.amount());
  }

  /** Leaves only these open holds used. */
  public Verdict.Effect reset(Command command, Charge line, List<HoldRow> open, long now) {
    BigDecimal change = breakdown.reset(open, now).subtract(used);
    revision++;
    enter(entry(command, line, change, ZERO));
    return effect(line, change, ZERO);
  }

  /** Changes the row by these amounts, and the sum of its history only by what that lacks. */
  public Verdict.Effect repair(
      Command command,
      BigDecimal usedChange,
      BigDecimal floorChange,
      Charge limitChange,
      Unrecorded lacking,
      long now) {
    floor = floor.add(floorChange);
    breakdown.add(lacking.parts());
    breakdown.restore(Part.plus(limitChange.parts(), Part.negated(lacking.parts())));
    recounts++;
    holdUntil(now);
    Figures change = lacking.change();
    record(
        command
            .entry(change.used(), change.limit())
            .dueAt(lacking.at())
            .with(new Entry.Mended(new Figures(limitChange.amount(), usedChange).minus(change))));

    return effect(limitChange, usedChange, limitChange.amount());
  }

  long resets() {
    return kind == Kind.STOCK ? 0 : revision;
  }

  /** Returns whether the request was an open hold at the last reset. */
  boolean spared(RequestId request) {
    return breakdown.spared(request);
  }

  void expire(HoldRow hold, long now) {
    long due = Math.min(now, hold.expiresAt());
    List<Part> returned =
        parts().changesBy(() -> expire(hold.request().text(), hold.lapsesAt(), hold.amount(), due));
    // An earlier level must see these lots from the deadline on, and not from this transaction.
    if (kind == Kind.STOCK && !returned.isEmpty()) {
      entries.add(entries.remove(entries.size() - 1).returning(returned));
    }
    expired.add(hold.request());
  }

  private void expire(String request, long lapsesAt, BigDecimal amount, long due) {
    Kind.Change change =
        changeFor(new Charge(id, amount).with(Breakdown.partsOf(lapsesAt, amount), 0), due);
    // Even if all has left a rolling window by now: the feed must tell that the hold is over.
    enter(new Entry(Operation.EXPIRE, request, null, change.used(), change.limit(), due, null));
  }

  /** Lets go the lots, or the usage of a rolling window, whose time has come. */
  void lapse(long now) {
    breakdown.lapse(now).forEach(this::enter);
  }

  private static Entry entry(
      Command command, Charge of, BigDecimal usedChange, BigDecimal limitChange) {
    Entry entry = command.entry(usedChange, limitChange);
    return of.named() ? entry.with(new Entry.Named()) : entry;
  }

  private void enter(Entry entry) {
    record(entry);
    if (kind == Kind.STOCK) {
      breakdown.follow(entry, spare());
    }
  }

  private void record(Entry entry) {
    Figures after = entry.appliedTo(new Figures(limit, used));
    limit = after.limit();
    used = after.used();
    Entry last = entries.isEmpty() ? null : entries.get(entries.size() - 1);
    if (last != null && entry.continues(last)) {
      entries.set(entries.size() - 1, last.plus(entry));
    } else {
      entries.add(entry);
      places.add(place.getAsInt());
    }
  }

  private Verdict.Effect effect(Charge of, BigDecimal usedChange, BigDecimal limitChange) {
    return new Verdict.Effect(
        id,
        of.named(),
        usedChange,
        limitChange,
        limit,
        used,
        resetsAt,
        Page.positionOf(start(), entries.size() - 1));
  }

  private long start() {
    return LedgerRow.OfHistory.startOf(before.version() + 1);
  }

  /** Returns the number of each entry's change. */
  List<Integer> places() {
    return places;
  }

  CounterId id() {
    return id;
  }

  private Lapsing parts() {
    return breakdown.parts();
  }

  /** Returns what a recount needs to know of its lots. */
  public StockLevel.Lots lotsForRecount() {
    long first = kind == Kind.STOCK ? parts().next() : Micros.NEVER;
    return new StockLevel.Lots(breakdown.expired(), Micros.unlessNever(first));
  }

  /** Returns what is left of each lot. */
  public List<Part> lots() {
    return parts().parts();
  }

  /** Returns how many lots it would have with these signed amounts added. */
  public int lotsWith(List<Part> changes) {
    return changes.isEmpty() ? 0 : Part.plus(lots(), changes).size();
  }

  /** Returns the time up to which lots have expired, by this clock or by a faster one. */
  public long lapsedBy(long now) {
    return breakdown.lapsedBy(now);
  }

  /** Returns the holds that were given back here. */
  public List<RequestId> expired() {
    return expired;
  }

  void searched(long firstDeadlineLeft) {
    nextDue = firstDeadlineLeft;
  }

  void holdUntil(long deadline) {
    nextDue = Math.min(nextDue, deadline);
  }

  public CounterRow before() {
    return before;
  }

  /** Returns the row as it stands now; once the plan is made, as it must stand at the commit. */
  public CounterRow current() {
    return row(limit, used, version(), breakdown.encoded());
  }

  /** As {@link #current}, without the cost of its details. */
  public CounterRow figures() {
    return row(limit, used, version(), "");
  }

  private long version() {
    return before.version() + (opened || !entries.isEmpty() ? 1 : 0);
  }

  /** Returns the sum that the conditional UPDATE must take. */
  public BigDecimal taken() {
    // Room that was taken, given back and taken again within the batch is taken once.
    return taken.min(usedAtLastTake);
  }

  /**
   * Returns the row on which the conditional UPDATE must run: with all the room that the batch made
   * before its last take, and none that it withdrew after. Null if nothing is taken.
   */
  public @Nullable CounterRow beforeTake() {
    return taken.signum() == 0
        ? null
        : row(
            limitAtLastTake,
            usedAtLastTake.subtract(taken()),
            before.version(),
            breakdown.encoded());
  }

  private CounterRow row(BigDecimal limit, BigDecimal used, long version, String details) {
    // The sweeper comes for a lot, so that the history tells of it. A rolling window can wait.
    long due = kind == Kind.STOCK ? Math.min(nextDue, parts().next()) : nextDue;
    return new CounterRow(
        id, limit, used, version, revision, source, limitAt, due, startsAt, resetsAt, floor,
        recounts, details);
  }

  public List<Page> pages(long now) {
    return Page.of(
        start(),
        now,
        openingLimit,
        before.used(),
        entries,
        breakdown.changes(),
        new Page.Marks(floor, source == CounterRow.Source.OVERRIDE, resets()));
  }
}
