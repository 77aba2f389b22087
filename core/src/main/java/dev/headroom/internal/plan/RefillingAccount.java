package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import dev.headroom.Operation;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.Caches;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.Bucket;
import dev.headroom.internal.model.Calendars;
import dev.headroom.internal.model.Correction;
import dev.headroom.internal.model.Definition;
import dev.headroom.internal.model.Details;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.model.Periods;
import dev.headroom.internal.model.Refill;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A limit that refills. Its {@code used} is what it lacks of being full, and a refill lowers that.
 * Time is counted in ticks: the microseconds of a steady refill, or the starts of a window.
 */
final class RefillingAccount extends LimitAccount {
  private static final Cache<List<String>, Periods> CALENDARS = Caches.of(1_000);
  private static final BigDecimal LATEST = BigDecimal.valueOf(Micros.of(Micros.LATEST));

  private final @Nullable Bucket stored;

  /** Null until the counter has met its definition. */
  private @Nullable Bucket bucket;

  RefillingAccount(CounterRow before, Details details, IntSupplier place) {
    super(before, details, place);
    stored = details.bucket();
    bucket = stored;
  }

  @Override
  void adopt(Definition definition, String requestId, boolean first, long now) {
    Refill refill = requireNonNull(definition.refill());
    if (definition.amount() == Definition.Implied.UNKNOWN
        || (bucket != null
            && bucket.gain().compareTo(refill.gain()) == 0
            && Objects.equals(bucket.zone(), refill.zone()))) {
      return;
    }
    set(
        bucket == null
            ? new Bucket(refill.gain(), refill.zone(), now, ZERO)
            : new Bucket(refill.gain(), refill.zone(), bucket.refilledAt(), bucket.rest()));
    if (!first) {
      enter(new Entry(Operation.SET_LIMIT, requestId, null, ZERO, ZERO));
    } else if (refill.start() != null) {
      refillTo(limit.subtract(refill.start()));
    }
    // After a repair, the refills since the last write were waiting for the gain.
    lapse(now);
  }

  @Override
  Runnable undoOfUpdate() {
    Runnable undo = super.undoOfUpdate();
    Bucket was = bucket;
    return () -> {
      undo.run();
      set(was);
    };
  }

  @Override
  void lapse(long now) {
    if (bucket != null && bucket.knowsItsGain() && now > bucket.refilledAt()) {
      BigDecimal earned = earnedBy(bucket, now);
      BigDecimal gained = amountOf(bucket, earned);
      BigDecimal rest = earned.subtract(gained.multiply(ticksPerGain(bucket)));
      set(new Bucket(bucket.gain(), bucket.zone(), now, Amounts.plain(rest)));
      refillTo(used.subtract(gained));
    }
  }

  private void refillTo(BigDecimal lacking) {
    BigDecimal change = lacking.max(ZERO).subtract(used);
    if (change.signum() != 0) {
      super.record(new Entry(Operation.REFILL, "", null, change, ZERO));
    }
    if (used.signum() == 0 && bucket != null && bucket.rest().signum() != 0) {
      set(new Bucket(bucket.gain(), bucket.zone(), bucket.refilledAt(), ZERO));
    }
  }

  /** Whatever fills it, it keeps nothing beyond full. */
  @Override
  void record(Entry entry) {
    super.record(entry);
    if (used.signum() <= 0) {
      refillTo(ZERO);
    }
  }

  /** A refill can be worked out at any later time, so a batch of refusals writes nothing. */
  @Override
  void close() {
    if (!opened && entries.stream().allMatch(entry -> entry.operation() == Operation.REFILL)) {
      keepEntries(0);
      used = before().used();
      set(stored);
    }
  }

  /** Refills may have made up for what is held. */
  @Override
  BigDecimal keepOnly(List<Part> held, long now) {
    return super.keepOnly(held, now).min(used);
  }

  /**
   * An error ends once the right figure has reached 0. So the right figure is the greater of two:
   * what the right reset leads to if no refill was lost, and what was taken since the lowest point.
   */
  @Override
  BigDecimal correct(Correction correction, long now) {
    Correction.Reset reset = correction.reset();
    if (bucket == null || !bucket.knowsItsGain() || reset == null) {
      return ZERO;
    }
    BigDecimal right = Part.sum(sparedParts()).min(reset.before());
    Bucket then = new Bucket(bucket.gain(), bucket.zone(), Math.min(reset.at(), now), ZERO);
    BigDecimal change =
        right
            .add(reset.taken())
            .subtract(amountOf(then, earnedBy(then, now)))
            .subtract(used)
            .max(reset.lowest().negate());
    // Calls since the history was read are not in those sums, and cannot have made the error
    // larger.
    BigDecimal error = right.subtract(reset.after());
    return change.max(error.min(ZERO)).min(error.max(ZERO));
  }

  @Override
  public BigDecimal held(List<HoldRow.Sum> holds, long now) {
    return super.held(holds, now).min(used);
  }

  @Override
  BigDecimal roomAt(long time) {
    return paused || bucket == null || !bucket.knowsItsGain() || time <= bucket.refilledAt()
        ? super.roomAt(time)
        : limit.subtract(used).add(amountOf(bucket, earnedBy(bucket, time)).min(used));
  }

  @Override
  long nextChange(long after) {
    long full = used.signum() <= 0 ? 0 : Math.min(whenGained(used), LATEST.longValue());
    return full > after ? full : Micros.NEVER;
  }

  @Override
  long fitsAt(BigDecimal amount) {
    return amount.compareTo(limit) > 0
        ? Micros.NEVER
        : whenGained(used.add(amount).subtract(limit));
  }

  /** Returns when it will have gained so much more, which is above 0; or never. */
  private long whenGained(BigDecimal amount) {
    if (bucket == null || !bucket.knowsItsGain()) {
      return Micros.NEVER;
    }
    long ticks =
        amount
            .multiply(ticksPerGain(bucket))
            .subtract(bucket.rest())
            .divide(bucket.gain(), 0, RoundingMode.CEILING)
            .min(LATEST)
            .longValueExact();
    long time =
        bucket.zone() == null
            ? bucket.refilledAt() + ticks
            : calendar(bucket.zone()).startAfter(Micros.toInstant(bucket.refilledAt()), ticks);
    return time >= LATEST.longValue() ? Micros.NEVER : time;
  }

  /** Returns what it gains from its last refill until then, times {@link #ticksPerGain}. */
  private BigDecimal earnedBy(Bucket bucket, long time) {
    long ticks =
        bucket.zone() == null
            ? time - bucket.refilledAt()
            : calendar(bucket.zone())
                .startsBetween(Micros.toInstant(bucket.refilledAt()), Micros.toInstant(time));
    return bucket.gain().multiply(BigDecimal.valueOf(ticks)).add(bucket.rest());
  }

  private BigDecimal amountOf(Bucket bucket, BigDecimal earned) {
    return earned.divide(ticksPerGain(bucket), Amounts.MAX_DECIMALS, RoundingMode.FLOOR);
  }

  private BigDecimal ticksPerGain(Bucket bucket) {
    return BigDecimal.valueOf(bucket.zone() == null ? length() : 1);
  }

  private Periods calendar(String zone) {
    return CALENDARS.get(
        List.of(id.window(), zone), key -> Periods.of(Calendars.windowOf(key.get(0), key.get(1))));
  }

  private void set(@Nullable Bucket next) {
    bucket = next;
    detailsChanged();
  }

  @Override
  Details detailsWith(Map<String, List<Part>> spared) {
    return Details.ofLimit(List.of(), 0, spared, bucket);
  }
}
