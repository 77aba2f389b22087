package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import com.github.benmanes.caffeine.cache.Cache;
import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.Rule;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.Caches;
import dev.headroom.internal.Micros;
import dev.headroom.internal.format.DetailsFormat;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Correction;
import dev.headroom.internal.model.Definition;
import dev.headroom.internal.model.Details;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Figures;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.model.ResolvedLimit;
import dev.headroom.internal.model.Verdict;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.RequestId;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A limit without a window, or one calendar window of a limit. A subclass is a limit whose usage
 * comes back in some other way. The parts of a request are what a reset has wiped.
 */
public class LimitAccount extends Account {
  /** Parsing a duration costs as much as deciding a request. */
  private static final Cache<String, Long> LENGTHS = Caches.of(1_000);

  private Map<String, List<Part>> spared;
  private Details.@Nullable Overridden overridden;
  private long length;

  /** Where the current command would go once this window has ended; null if it cannot. */
  private LaterWindows.@Nullable Outlook outlook;

  LimitAccount(CounterRow before, Details stored, IntSupplier place) {
    super(before, stored, place);
    spared = stored.spared();
    overridden = stored.overridden();
  }

  static LimitAccount of(CounterRow row, IntSupplier place) {
    Details stored = DetailsFormat.decode(row);
    if (row.id().isRolling()) {
      return new RollingAccount(row, stored, place);
    }
    return row.id().isRefilling()
        ? new RefillingAccount(row, stored, place)
        : new LimitAccount(row, stored, place);
  }

  /** Opens the row at its first use, and from then on follows the definition's zone and amount. */
  public void updateLimit(String requestId, CallLine item, ResolvedLimit resolved, long now) {
    CounterRow row = figures();
    boolean first = row.version() == 0;
    if (first || resolved.definition().amount() != Definition.Implied.UNKNOWN) {
      id = item.id();
      startsAt = item.startsAt();
      resetsAt = item.resetsAt();
    }
    BigDecimal amount = resolved.replaces(row, now) ? resolved.amount() : null;
    if (amount != null) {
      follow(resolved.source(), resolved.at());
    }
    if (first) {
      opened = true;
      openingLimit = requireNonNullElse(amount, ZERO);
      limit = openingLimit;
    } else if (amount != null && amount.compareTo(limit) != 0) {
      enter(new Entry(Operation.SET_LIMIT, requestId, null, ZERO, amount.subtract(limit)));
    }
    adopt(resolved.definition(), requestId, first, now);
  }

  /** Follows what the definition says beside the amount. */
  void adopt(Definition definition, String requestId, boolean first, long now) {}

  /** An override ends with its window. A function is taken to answer as it last did. */
  BigDecimal nextLimit(ResolvedLimit resolved) {
    if (source == CounterRow.Source.OVERRIDE) {
      return requireNonNullElse(
          resolved.amount(), overridden == null ? Amounts.UNBOUNDED : overridden.limit());
    }
    return resolved.source() == CounterRow.Source.FUNCTION
        ? limit
        : requireNonNullElse(resolved.amount(), limit);
  }

  void lookAhead(LaterWindows.@Nullable Outlook outlook) {
    this.outlook = outlook;
  }

  /** Returns what takes back a {@link #updateLimit} that follows. */
  Runnable undoOfUpdate() {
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
      used = row.used();
      opened = wasOpened;
      openingLimit = opening;
      keepEntries(entriesBefore);
    };
  }

  /** Begins an override. It keeps the present amount for its end, if a source has given that. */
  public void beginOverride(boolean isFromASource) {
    if (source != CounterRow.Source.OVERRIDE && isFromASource) {
      overridden = new Details.Overridden(limit, source);
      detailsChanged();
    }
    follow(CounterRow.Source.OVERRIDE, 0);
  }

  /** Returns whether the end of its override needs no new amount, since that is fixed. */
  public boolean hasFixedAmount(ResolvedLimit resolved) {
    return overridden != null
        && resolved.definition().isFixedPerWindow()
        && overridden.source() != CounterRow.Source.CLEARED
        && (overridden.source() != CounterRow.Source.CONSTANT
            || resolved.source() != CounterRow.Source.CONSTANT);
  }

  /** Ends an override, and returns the call's amount, or else the one from before the override. */
  public BigDecimal endOverride(ResolvedLimit resolved) {
    BigDecimal before = overridden == null ? limit : overridden.limit();
    BigDecimal amount = resolved.amount();
    if (hasFixedAmount(resolved) || (amount == null && overridden != null)) {
      follow(requireNonNull(overridden).source(), 0);
      amount = null;
    } else {
      follow(amount == null ? CounterRow.Source.CLEARED : resolved.source(), resolved.at());
    }
    overridden = null;
    detailsChanged();
    return requireNonNullElse(amount, before);
  }

  private void follow(CounterRow.Source source, long at) {
    this.source = source;
    this.limitAt = at;
  }

  /** Leaves only these open holds used. */
  public Verdict.Effect reset(Command command, Charge line, List<HoldRow> open, long now) {
    spared =
        open.stream()
            .collect(
                groupingBy(
                    hold -> hold.request().text(),
                    mapping(hold -> new Part(hold.lapsesAt(), hold.amount()), toList())));
    revision++;
    return enterReset(
        entry(command, line, keepOnly(sparedParts(), now).subtract(used), ZERO), line);
  }

  /** Books, for a repair, what the last reset should have booked as well. */
  public Verdict.Effect correctReset(Command command, Correction correction, long now) {
    spared = new HashMap<>(spared);
    correction
        .spared()
        .forEach(
            (hold, parts) -> spared.compute(hold, (same, seen) -> parts.isEmpty() ? null : parts));
    BigDecimal change = atMostUsed(correct(correction, now));
    return enterReset(
        new Entry(Operation.RESET, command.nameText(), null, change, ZERO), new Charge(id, change));
  }

  private Verdict.Effect enterReset(Entry entry, Charge line) {
    detailsChanged();
    enter(entry);
    return effect(line, entry.usedChange(), ZERO);
  }

  /** Returns the parts of all holds that the last reset has spared, in any order. */
  final List<Part> sparedParts() {
    return spared.values().stream().flatMap(List::stream).toList();
  }

  /** Forgets all usage but these parts, and returns how much of them counts. */
  BigDecimal keepOnly(List<Part> held, long now) {
    return Part.sum(held);
  }

  /** Returns how much of a reset's error is still in {@code used}, as the amount to add. */
  BigDecimal correct(Correction correction, long now) {
    return Part.sum(correction.parts());
  }

  @Override
  long resets() {
    return revision;
  }

  /** Returns whether the request was an open hold at the last reset. */
  boolean spared(RequestId request) {
    return spared.containsKey(request.text());
  }

  @Override
  BigDecimal roomAt(long time) {
    return outlook != null && time >= resetsAt ? outlook.roomAt(time) : super.roomAt(time);
  }

  @Override
  long nextChange(long after) {
    return outlook == null ? Micros.NEVER : after < resetsAt ? resetsAt : outlook.nextChange(after);
  }

  @Override
  long fitsAt(BigDecimal amount) {
    long time = nextChange(0);
    while (time != Micros.NEVER && roomAt(time).compareTo(amount) < 0) {
      time = nextChange(time);
    }
    return time;
  }

  /** Returns the duration with which its id ends, in microseconds. */
  final long length() {
    if (length == 0) {
      length = LENGTHS.get(id.window(), text -> Micros.of(Duration.parse(text)));
    }
    return length;
  }

  /** Returns the amount with how it lapses, as it is about to be used. */
  Charge allot(Charge more, long now) {
    return more.with(List.of(), resets());
  }

  /** Notes that the charge comes back, and returns what that adds to the figures. */
  Figures takeBack(Charge back, long now) {
    return new Figures(ZERO, back.undated().negate());
  }

  @Override
  void lapse(long now) {}

  @Override
  void restore(List<Part> unrecorded, List<Part> lost) {
    detailsChanged();
  }

  @Override
  List<Part> partChanges() {
    return List.of();
  }

  @Override
  final Details ownDetails() {
    return detailsWith(spared).with(overridden);
  }

  Details detailsWith(Map<String, List<Part>> spared) {
    return Details.ofLimit(List.of(), 0, spared, null);
  }

  @Override
  final @Nullable CounterRejection rejection(
      ClaimChange amendment, boolean underTheRule, long now) {
    Charge more = amendment.more();
    if (!underTheRule || more.isZero()) {
      return null;
    }
    if (paused) {
      return new CounterRejection(
          Reason.PAUSED, shortfall(more, outlook == null ? Micros.NEVER : fitsAt(more.amount())));
    }
    return Rule.canDeduct(limit, used, more.amount())
        ? null
        : new CounterRejection(Reason.INSUFFICIENT, shortfall(more));
  }

  @Override
  final ClaimChange towards(Charge stood, boolean held, Charge wanted) {
    BigDecimal change = wanted.amount().subtract(stood.amount());
    return change.signum() >= 0
        ? ClaimChange.adding(stood, wanted.of(change))
        : requireNonNull(portion(stood, held, stood.of(change.negate()), true));
  }

  @Override
  public final @Nullable ClaimChange portion(
      Charge stood, boolean held, Charge line, boolean last) {
    BigDecimal rest = stood.amount().subtract(line.amount());
    if (rest.signum() < 0) {
      return null;
    }
    Charge first = stood.first(last ? rest : line.amount());
    Charge others = stood.minus(first);
    return new ClaimChange(last ? first : others, last ? others : first, List.of(), stood.of(ZERO));
  }

  @Override
  final ClaimChange.Result apply(
      Command command, ClaimChange amendment, boolean underTheRule, long now) {
    if (amendment.more().isZero()) {
      Charge back = amendment.back();
      Figures change = changeFor(back, now);
      if (change.used().signum() == 0) {
        return new ClaimChange.Result(amendment.stays(), null);
      }
      enter(entry(command, back, change.used(), change.limit()));
      return new ClaimChange.Result(amendment.stays(), effect(back, change.used(), change.limit()));
    }
    Charge more = allot(amendment.more(), now);
    enter(taking(command, more, more.amount(), ZERO));
    if (underTheRule) {
      tookUnderTheRule(more.amount());
    }
    Charge stands = amendment.stays().isZero() ? more : amendment.stays().plus(more);
    return new ClaimChange.Result(stands, effect(more, more.amount(), ZERO));
  }

  @Override
  void giveBack(HoldRow hold, long due) {
    Figures change = changeFor(Charge.of(id, List.of(hold)), due);
    // Even if all has left a rolling window by now: the feed must tell that the hold is over.
    String request = hold.request().text();
    enter(new Entry(Operation.EXPIRE, request, null, change.used(), change.limit()).dueAt(due));
  }

  private Figures changeFor(Charge back, long now) {
    Figures change = takeBack(back, now);
    return new Figures(change.limit(), atMostUsed(change.used()));
  }
}
