package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Operation;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Correction;
import dev.headroom.internal.model.Details;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Figures;
import dev.headroom.internal.model.Part;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;

/**
 * A limit with a rolling window. Its parts are all that is used, by the time at which it leaves.
 */
final class RollingAccount extends LimitAccount {
  private static final int SLOTS = 100;

  private ExpiringAmounts parts;

  /** The parts that the history accounts for, before this plan. */
  private List<Part> openingParts;

  RollingAccount(CounterRow before, Details stored, IntSupplier place) {
    super(before, stored, place);
    parts = new ExpiringAmounts(stored.parts(), stored.lapsedAt());
    openingParts = stored.parts();
  }

  /**
   * The first use of a slot leaves on time, and later ones at the slot's end. The first then joins
   * them, unless it may be held: the row of a hold must tell when its amount leaves.
   */
  @Override
  Charge allot(Charge more, long now) {
    long time = lapsedBy(now) + length();
    long end = endOfSlot(time);
    long first = parts.firstAfter(end - length() / SLOTS);
    if (first < time) {
      if (nextDue == Micros.NEVER) {
        add(new Part(end, parts.at(first)));
        add(new Part(first, parts.at(first).negate()));
      }
      time = end;
    } else if (first <= end) {
      time = first;
    }
    Part part = new Part(time, more.amount());
    add(part);
    return more.with(List.of(part), resets());
  }

  private long endOfSlot(long time) {
    long slot = length() / SLOTS;
    return Math.floorDiv(time + slot - 1, slot) * slot;
  }

  @Override
  Figures takeBack(Charge back, long now) {
    return new Figures(ZERO, change(Part.negated(back.parts()), now));
  }

  @Override
  void lapse(long now) {
    if (parts.next() <= now) {
      detailsChanged();
      enter(new Entry(Operation.ROLL_OFF, "", null, Part.sum(parts.lapse(now)).negate(), ZERO));
    }
  }

  @Override
  BigDecimal keepOnly(List<Part> held, long now) {
    parts = new ExpiringAmounts(List.of(), parts.lapsedAt());
    return change(held, now);
  }

  @Override
  BigDecimal correct(Correction correction, long now) {
    return change(correction.parts(), now);
  }

  /** Adds those of the signed parts that are still in the window, and returns the change. */
  private BigDecimal change(List<Part> signed, long now) {
    BigDecimal before = parts.sum();
    for (Part part : signed) {
      long own = part.lapsesAt();
      boolean wasMoved =
          part.amount().signum() < 0
              && own > parts.lapsedAt()
              && own != Micros.NEVER
              && parts.at(own).signum() <= 0;
      long time = wasMoved ? endOfSlot(own) : own;
      if (time > lapsedBy(now) && time != Micros.NEVER) {
        add(new Part(time, part.amount().max(parts.at(time).negate())));
      }
    }
    return parts.sum().subtract(before);
  }

  /** What has left the window is no longer used, held or not. */
  @Override
  public BigDecimal held(List<HoldRow.Sum> holds, long now) {
    return super.held(holds.stream().filter(sum -> sum.lapsesAt() > now).toList(), now);
  }

  @Override
  BigDecimal roomAt(long time) {
    return paused ? ZERO : limit.subtract(used).add(parts.sumUpTo(time));
  }

  @Override
  long nextChange(long after) {
    long empty = parts.size() == 0 ? 0 : parts.whenLapsed(parts.sum());
    return empty > after ? empty : Micros.NEVER;
  }

  @Override
  long fitsAt(BigDecimal amount) {
    return parts.whenLapsed(used.add(amount).subtract(limit));
  }

  @Override
  void restore(List<Part> unrecorded, List<Part> lost) {
    Part.plus(unrecorded, lost).forEach(parts::add);
    openingParts = Part.plus(openingParts, lost);
    detailsChanged();
  }

  @Override
  List<Part> partChanges() {
    return Part.plus(parts.parts(), Part.negated(openingParts));
  }

  @Override
  Details detailsWith(Map<String, List<Part>> spared) {
    return Details.ofLimit(parts.parts(), parts.lapsedAt(), spared, null);
  }

  private void add(Part part) {
    parts.add(part);
    detailsChanged();
  }

  /** A node with a slower clock counts from what a faster one has let go. */
  private long lapsedBy(long now) {
    return Math.max(now, parts.lapsedAt());
  }
}
