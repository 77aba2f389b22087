package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;

import dev.headroom.internal.Micros;
import dev.headroom.internal.format.DetailsFormat;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Details;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Figures;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.model.State;
import dev.headroom.internal.model.Trace;
import dev.headroom.internal.model.Unrecorded;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.stock.SideRows;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One counter while a plan is made, and afterwards what must be written for it. Each kind of
 * counter is a subclass, which says what its two sums are made of and what time does to them.
 */
public abstract class Account {

  private final CounterRow before;
  final List<Entry> entries = new ArrayList<>();
  private final List<Integer> places = new ArrayList<>();
  private final IntSupplier place;
  private final List<RequestId> expired = new ArrayList<>(0);

  CounterId id;
  boolean opened;
  BigDecimal openingLimit;
  BigDecimal limit;
  BigDecimal used;
  long revision;
  long recounts;
  BigDecimal floor;
  CounterRow.Source source;
  long limitAt;
  long nextDue;
  long startsAt;
  long resetsAt;

  boolean paused;
  private List<Part> allocated;

  /** Null once anything may have changed. */
  private @Nullable String encoded;

  private BigDecimal taken = ZERO;
  private BigDecimal movedOut = ZERO;
  private BigDecimal limitAtLastTake = ZERO;
  private BigDecimal usedAtLastTake = ZERO;

  Account(CounterRow before, Details stored, IntSupplier place) {
    paused = stored.state().paused();
    allocated = stored.allocated();
    encoded = before.details();
    this.before = before;
    this.place = place;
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
  }

  /** The supplier gives the number of the change that is being made. */
  static Account of(CounterRow row, SideRows rows, IntSupplier place) {
    return row.id().isStock() ? new StockAccount(row, rows, place) : LimitAccount.of(row, place);
  }

  /**
   * Returns the counter as a write would find it at that time, with nothing counted that has
   * expired.
   */
  public static Account asRead(CounterRow.WithHolds found, long now) {
    return asRead(found.row(), dueRows(found, now), new SideRows(SideRows.Read.NONE, now), now);
  }

  /** As {@link #asRead(CounterRow.WithHolds, long)}, from its due rows in their order. */
  public static Account asRead(CounterRow row, List<HoldRow> due, SideRows rows, long now) {
    Account account = of(row, rows, () -> 0);
    due.forEach(hold -> account.expire(hold, now));
    account.lapse(now);
    return account;
  }

  /** Returns made-up rows with the sums of the due holds, for a read that needs only those sums. */
  public static List<HoldRow> dueRows(CounterRow.WithHolds found, long now) {
    HoldRow any = HoldRow.before(found.row().id(), now);
    return found.holds().stream()
        .filter(sum -> sum.due().signum() != 0)
        .map(sum -> any.of(sum.lapsesAt(), sum.due(), false))
        .toList();
  }

  /** Returns how much of {@code limit - used} a pause keeps from being taken. */
  public BigDecimal withheld() {
    return paused ? limit.subtract(used).max(ZERO) : ZERO;
  }

  /** Returns whether the whole counter is paused. */
  public final boolean isPaused() {
    return paused;
  }

  final BigDecimal available() {
    return limit.subtract(used).subtract(withheld()).max(ZERO);
  }

  /** Returns whether nothing can be taken of it, or of this lot of it, because of a pause. */
  boolean isPaused(@Nullable String lot) {
    return paused;
  }

  /** Returns false for the name of a lot that it has never had. */
  boolean knows(@Nullable String lot) {
    return true;
  }

  /** Returns how much more a draw can take of it or of a lot, beside what is taken already. */
  BigDecimal roomFor(@Nullable String lot, Charge taken, boolean withBackorders) {
    return available().subtract(taken.amount()).max(ZERO);
  }

  /** Returns why it cannot be amended so, or null if it can. */
  abstract @Nullable CounterRejection rejection(
      ClaimChange amendment, boolean underTheRule, long now);

  /** Returns what {@code limit - used} will be then, if nothing is written meanwhile. */
  BigDecimal roomAt(long time) {
    return paused ? ZERO : limit.subtract(used);
  }

  /**
   * Returns the next time after this one up to which {@link #roomAt} does not fall, or never if it
   * changes no more.
   */
  long nextChange(long after) {
    return Micros.NEVER;
  }

  /** Returns the first time at which an amount that does not fit now would; or never. */
  long fitsAt(BigDecimal amount) {
    return Micros.NEVER;
  }

  /** Adds its allocations to the sums of its other open holds. */
  public List<HoldRow.Sum> withAllocations(List<HoldRow.Sum> holds) {
    return Stream.concat(
            holds.stream(),
            allocated.stream().map(part -> new HoldRow.Sum(part.lapsesAt(), ZERO, part.amount())))
        .toList();
  }

  /** Notes that the row of a hold is inserted or, with a negative amount, deleted. */
  void noteRow(HoldRow row, BigDecimal amount) {
    if (row.expiresAt() == Micros.ALLOCATED) {
      long key = LotInfo.isDebt(row.lapsesAt()) ? LotInfo.OWED : row.lapsesAt();
      allocated = Part.plus(allocated, List.of(new Part(key, amount)));
      allocated = allocated.stream().filter(part -> part.amount().signum() != 0).toList();
      detailsChanged();
    }
  }

  /** Sums its allocations anew, from the rows of all its holds. */
  void sumAllocations(List<HoldRow> rows) {
    allocated = List.of();
    detailsChanged();
    rows.forEach(row -> noteRow(row, row.amount()));
  }

  /** Returns how much of {@code used} these holds make up. */
  public BigDecimal held(List<HoldRow.Sum> holds, long now) {
    return holds.stream().map(HoldRow.Sum::open).reduce(ZERO, BigDecimal::add);
  }

  Verdict.Effect shortfall(Charge wanted) {
    return shortfall(wanted, fitsAt(wanted.amount()));
  }

  Verdict.Effect shortfall(Charge wanted, long fitsAt) {
    return new Verdict.Effect(id, wanted.named(), wanted.amount(), ZERO, limit, used, fitsAt)
        .with(Trace.NONE.withholding(withheld(), paused));
  }

  /** Returns what turns a claim into the one that a line asks for. */
  abstract ClaimChange towards(Charge stood, boolean held, Charge wanted);

  /**
   * Returns what takes a line's amount out of a claim: what would be spent last, or else first.
   * Null if the claim does not have that.
   */
  public abstract @Nullable ClaimChange portion(
      Charge stood, boolean held, Charge line, boolean last);

  /** Amends a claim. Under the rule, there must be no {@link #rejection}. */
  abstract ClaimChange.Result apply(
      Command command, ClaimChange amendment, boolean underTheRule, long now);

  /** Gives back one row of a hold at its deadline. */
  abstract void giveBack(HoldRow hold, long due);

  /** Records what time has changed since the last write: expired lots, roll-offs and refills. */
  abstract void lapse(long now);

  /** As {@link #lapse(long)}, after a search that has left holds with this first deadline. */
  void lapse(long now, long firstDeadlineLeft) {
    lapse(now);
  }

  /** Adds signed parts: those that the history lacks, and those that only the row had lost. */
  abstract void restore(List<Part> unrecorded, List<Part> lost);

  /** Returns what this plan has changed of the parts. */
  abstract List<Part> partChanges();

  /** Returns the details of its kind of counter. */
  abstract Details ownDetails();

  State state() {
    return paused ? State.PAUSED : State.NONE;
  }

  final String details() {
    if (encoded == null) {
      encoded = DetailsFormat.encode(ownDetails().with(state(), allocated));
    }
    return encoded;
  }

  final void detailsChanged() {
    encoded = null;
  }

  /** Returns the entry of a change that takes. */
  final Entry taking(Command command, Charge of, BigDecimal usedChange, BigDecimal limitChange) {
    Entry entry = entry(command, of, usedChange, limitChange);
    return entry.note() != null && entry.requestId().isEmpty()
        ? entry.ofCall(command.items().size() == 1 ? Entry.ALONE : place.getAsInt() + 1)
        : entry;
  }

  /**
   * A transfer lowers the limit, but the conditional UPDATE checks it as if it raised {@code used}.
   */
  void movedOut(BigDecimal amount) {
    movedOut = movedOut.add(amount);
    tookUnderTheRule(amount);
  }

  void tookUnderTheRule(BigDecimal amount) {
    taken = taken.add(amount);
    limitAtLastTake = limit.add(movedOut);
    usedAtLastTake = used.add(movedOut);
  }

  /** A finished window that retention has deleted has nothing left to give back. */
  final BigDecimal atMostUsed(BigDecimal usedChange) {
    return usedChange.max(used.max(ZERO).negate());
  }

  /** Pauses all of it, or ends that. */
  public Verdict.Effect pause(Command command, Charge line, boolean pausing) {
    paused = pausing;
    detailsChanged();
    return changeLimit(command, line.of(ZERO));
  }

  /** Adds a signed amount to the limit. */
  public Verdict.Effect changeLimit(Command command, Charge change) {
    enter(entry(command, change, ZERO, change.amount()));
    return effect(change, ZERO, change.amount());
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
    restore(lacking.parts(), Part.plus(limitChange.parts(), Part.negated(lacking.parts())));
    recounts++;
    Figures change = lacking.change();
    record(
        command
            .entry(change.used(), change.limit())
            .dueAt(lacking.at())
            .with(
                new Entry.Corrected(new Figures(limitChange.amount(), usedChange).minus(change))));

    return effect(limitChange, usedChange, limitChange.amount());
  }

  /** Returns how often a limit has been reset. */
  long resets() {
    return 0;
  }

  final void expire(HoldRow hold, long now) {
    giveBack(hold, Math.min(now, hold.expiresAt()));
    expired.add(hold.request());
  }

  static Entry entry(Command command, Charge of, BigDecimal usedChange, BigDecimal limitChange) {
    Entry entry = command.entry(usedChange, limitChange);
    return of.named() ? entry.with(new Entry.Named()) : entry;
  }

  void enter(Entry entry) {
    record(entry);
  }

  void record(Entry change) {
    Figures after = change.appliedTo(new Figures(limit, used));
    limit = after.limit();
    used = after.used();
    Entry entry = change.with(change.trace().withholding(withheld(), paused));
    Entry last = entries.isEmpty() ? null : entries.get(entries.size() - 1);
    if (last != null && entry.continues(last)) {
      entries.set(entries.size() - 1, last.plus(entry));
    } else {
      entries.add(entry);
      places.add(place.getAsInt());
    }
  }

  /** Drops all but the first entries. The caller must restore the figures. */
  void keepEntries(int count) {
    entries.subList(count, entries.size()).clear();
    places.subList(count, places.size()).clear();
  }

  /** Called once, when the batch has been decided. */
  void close() {}

  Verdict.Effect effect(Charge of, BigDecimal usedChange, BigDecimal limitChange) {
    return new Verdict.Effect(
        id,
        of.named(),
        usedChange,
        limitChange,
        limit,
        used,
        resetsAt,
        Page.positionOf(start(), entries.size() - 1),
        entries.get(entries.size() - 1).trace().holding(List.of()));
  }

  /** Returns the first position of its transaction in the history, plus its entries so far. */
  final long nextPosition() {
    return start() + entries.size();
  }

  private long start() {
    return LedgerRow.OfHistory.startOf(before.version() + 1);
  }

  /** Returns the number of each entry's change. */
  List<Integer> places() {
    return places;
  }

  public CounterId id() {
    return id;
  }

  /** Returns the holds that were given back here. */
  public List<RequestId> expired() {
    return expired;
  }

  void searched(long firstDeadlineLeft) {
    nextDue = firstDeadlineLeft;
  }

  public void holdUntil(long deadline) {
    nextDue = Math.min(nextDue, deadline);
  }

  public CounterRow before() {
    return before;
  }

  /** Returns the row with all changes so far. Once the plan is made, this is the row to commit. */
  public CounterRow current() {
    return row(limit, used, version(), details());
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
        : row(limitAtLastTake, usedAtLastTake.subtract(taken()), before.version(), details());
  }

  /** Returns when the counter must next be swept. */
  long due() {
    return nextDue;
  }

  CounterRow row(BigDecimal limit, BigDecimal used, long version, String details) {
    return new CounterRow(
        id, limit, used, version, revision, source, limitAt, due(), startsAt, resetsAt, floor,
        recounts, details);
  }

  public List<Page> pages(long now) {
    return Page.of(
        start(),
        now,
        openingLimit,
        before.used(),
        entries,
        partChanges(),
        new Page.RowState(
            floor, source == CounterRow.Source.OVERRIDE, resets(), withheld(), state()));
  }
}
