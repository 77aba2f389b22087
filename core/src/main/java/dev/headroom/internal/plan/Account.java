package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.Operation;
import dev.headroom.Rule;
import dev.headroom.internal.model.Definition;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Item;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Quote;
import dev.headroom.internal.model.Verdict;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One counter while a plan is made, and afterwards what must be written for it. */
public final class Account {
  private final CounterRow before;
  private final List<Entry> entries = new ArrayList<>();
  private final List<RequestId> expired = new ArrayList<>(0);
  private CounterId id;
  private boolean opened;
  private BigDecimal openingLimit;
  private BigDecimal limit;
  private BigDecimal used;
  private long revision;
  private CounterRow.Source source;
  private long limitAt;
  private long nextDue;
  private long startsAt;
  private long resetsAt;
  private BigDecimal taken = ZERO;
  private BigDecimal limitAtLastTake = ZERO;
  private BigDecimal usedAtLastTake = ZERO;

  Account(CounterRow before) {
    this.before = before;
    id = before.id();
    openingLimit = before.limit();
    limit = before.limit();
    used = before.used();
    revision = before.revision();
    source = before.source();
    limitAt = before.limitAt();
    nextDue = before.nextDue();
    startsAt = before.startsAt();
    resetsAt = before.resetsAt();
  }

  /** Opens the row at its first use, and from then on follows the definition's zone and amount. */
  public void meet(Command command, Item item, Quote quote, long now) {
    CounterRow row = current();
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
      move(new Entry(Operation.SET_LIMIT, command.nameText(), null, ZERO, amount.subtract(limit)));
    }
  }

  /** Returns what takes back a {@link #meet} that follows. */
  Runnable undoOfMeeting() {
    CounterRow row = current();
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
    };
  }

  /** Notes where the limit comes from now. */
  public void follow(CounterRow.Source source, long at) {
    this.source = source;
    this.limitAt = at;
  }

  BigDecimal used() {
    return used;
  }

  boolean fits(BigDecimal amount) {
    return amount.signum() <= 0 || Rule.canDeduct(limit, used, amount);
  }

  Verdict.Effect shortfall(BigDecimal amount) {
    return new Verdict.Effect(id, amount, ZERO, limit, used, resetsAt);
  }

  /** Raises {@code used} by an amount that {@link #fits}. */
  Verdict.Effect take(Entry entry) {
    Verdict.Effect effect = move(entry);
    taken = taken.add(entry.usedChange());
    limitAtLastTake = limit;
    usedAtLastTake = used;
    return effect;
  }

  /** Makes a change that is not put to the rule. */
  @CanIgnoreReturnValue
  Verdict.Effect move(Entry entry) {
    enter(entry);
    used = used.add(entry.usedChange());
    if (entry.limitChange().signum() != 0) {
      limit = limit.add(entry.limitChange());
      revision += id.isStock() ? 1 : 0;
    }
    return new Verdict.Effect(id, entry.usedChange(), entry.limitChange(), limit, used, resetsAt);
  }

  /** Calls without ids have nothing to tell them apart, so a run of them is one entry. */
  private void enter(Entry entry) {
    Entry last = entries.isEmpty() ? null : entries.get(entries.size() - 1);
    if (last != null
        && last.operation() == Operation.CONSUME
        && entry.operation() == Operation.CONSUME) {
      entries.set(
          entries.size() - 1,
          new Entry(Operation.CONSUME, "", null, last.usedChange().add(entry.usedChange()), ZERO));
    } else {
      entries.add(entry);
    }
  }

  void expire(HoldRow hold) {
    move(new Entry(Operation.EXPIRE, hold.request().text(), null, hold.amount().negate(), ZERO));
    expired.add(hold.request());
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
    return row(limit, used, before.version() + (opened || !entries.isEmpty() ? 1 : 0));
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
        : row(limitAtLastTake, usedAtLastTake.subtract(taken()), before.version());
  }

  private CounterRow row(BigDecimal limit, BigDecimal used, long version) {
    return new CounterRow(
        id, limit, used, version, revision, source, limitAt, nextDue, startsAt, resetsAt);
  }

  public List<Page> pages(long now) {
    List<Page> pages = new ArrayList<>(1);
    long start = LedgerRow.OfHistory.startOf(before.version() + 1);
    BigDecimal pageLimit = openingLimit;
    BigDecimal pageUsed = before.used();
    for (int from = 0; from < entries.size(); from += Page.MAX_ENTRIES) {
      int to = Math.min(from + Page.MAX_ENTRIES, entries.size());
      List<Entry> run = entries.subList(from, to);
      pages.add(new Page(start + to, now, pageLimit, pageUsed, run));
      for (Entry entry : run) {
        pageLimit = pageLimit.add(entry.limitChange());
        pageUsed = pageUsed.add(entry.usedChange());
      }
    }
    return pages;
  }
}
