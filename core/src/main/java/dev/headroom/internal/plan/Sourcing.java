package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.headroom.Reason;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.Charge;
import dev.headroom.spi.CounterId;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/**
 * What a request's lines and draws come to on each counter. Writes and checks both use it.
 *
 * @param charges one for each of the request's counters; meaningless if anything is short
 * @param rejections each counter that a line is short of, and each source of a draw that does not
 *     fit
 */
public record Sourcing(List<Charge> charges, List<CounterRejection> rejections) {
  /**
   * Serves the lines, then the draws in order.
   *
   * @param lines one for each counter, with 0 for one that is only a source
   * @param underTheRule if not, a draw's last source takes whatever the others do not have
   */
  public static Sourcing of(
      List<Charge> lines,
      List<PlacedDraw> draws,
      boolean underTheRule,
      Function<CounterId, Account> accounts,
      long now) {
    Map<CounterId, Charge> wanted = Charge.byCounter(lines);
    Map<CounterId, CounterRejection> lacking = new HashMap<>();
    for (Charge line : lines) {
      CounterRejection rejection =
          accounts
              .apply(line.counter())
              .rejection(ClaimChange.adding(line.of(ZERO), line), underTheRule, now);
      if (rejection != null) {
        lacking.put(line.counter(), rejection);
      }
    }
    Room room =
        (source, taken, backorders) ->
            accounts.apply(source.counter()).roomFor(source.lot(), taken, backorders);

    Map<CounterId, Charge> unmet = new HashMap<>();
    Map<CounterId, Reason> reasons = new HashMap<>();
    Map<CounterId, Long> fitsAt = new HashMap<>();
    for (PlacedDraw placed : draws) {
      placed.requireDistinctSources();
      List<Charge> shares = shares(placed, wanted, room);
      List<Charge> open =
          placed.sources().stream()
              .filter(source -> !accounts.apply(source.counter()).isPaused(source.lot()))
              .toList();
      BigDecimal missing = missing(shares, placed);
      if (!underTheRule && missing.signum() > 0) {
        List<Charge> sources =
            Stream.of(open, placed.sources())
                .map(
                    some ->
                        some.stream()
                            .filter(source -> accounts.apply(source.counter()).knows(source.lot()))
                            .toList())
                .filter(known -> !known.isEmpty())
                .findFirst()
                .orElse(placed.sources());
        shares.add(PlacedDraw.share(sources.get(sources.size() - 1), missing));
      } else if (missing.signum() > 0) {
        shares.clear();
        long time = whenItFits(placed, wanted, accounts);
        for (Charge source : placed.sources()) {
          if (source.counter().recoversOverTime() || source.counter().hasWindows()) {
            fitsAt.merge(source.counter(), time, Math::max);
          }
          reasons.put(source.counter(), open.isEmpty() ? Reason.PAUSED : Reason.INSUFFICIENT);
          unmet.merge(
              source.counter(), PlacedDraw.share(source, placed.draw().least()), Charge::plus);
        }
      }
      shares.forEach(share -> wanted.merge(share.counter(), share, Charge::plus));
    }

    List<Charge> charges = new ArrayList<>(lines.size());
    List<CounterRejection> rejections = new ArrayList<>(0);
    for (Charge line : lines) {
      CounterId id = line.counter();
      Charge charge = requireNonNull(wanted.get(id)).plus(unmet.getOrDefault(id, line.of(ZERO)));
      charges.add(charge);
      CounterRejection ofLine = lacking.get(id);
      Reason reason = ofLine != null ? ofLine.reason() : reasons.get(id);
      if (ofLine != null && reason != Reason.INSUFFICIENT) {
        rejections.add(ofLine);
      } else if (reason != null) {
        Account account = accounts.apply(id);
        Long ofDraw = fitsAt.get(id);
        rejections.add(
            new CounterRejection(
                reason,
                ofDraw == null ? account.shortfall(charge) : account.shortfall(charge, ofDraw)));
      }
    }
    return new Sourcing(charges, rejections);
  }

  /** How much more a source has, beside what is taken of its counter. */
  private interface Room {
    BigDecimal of(Charge source, Charge taken, boolean withBackorders);
  }

  /** Returns when enough will have come back to the draw's sources, taken together; or never. */
  private static long whenItFits(
      PlacedDraw placed, Map<CounterId, Charge> wanted, Function<CounterId, Account> accounts) {
    LongPredicate fits =
        time -> {
          Room then =
              (source, taken, backorders) -> {
                Account account = accounts.apply(source.counter());
                return account instanceof StockAccount
                    ? account.roomFor(source.lot(), taken, backorders)
                    : account.roomAt(time).subtract(taken.amount()).max(ZERO);
              };
          return missing(shares(placed, wanted, then), placed).signum() <= 0;
        };
    // A later window may have less room than an earlier one, but in between room only grows.
    long from = 0;
    while (from != Micros.NEVER && !fits.test(from)) {
      long next = Micros.NEVER;
      for (Charge source : placed.sources()) {
        next = Math.min(next, accounts.apply(source.counter()).nextChange(from));
      }
      if (next != Micros.NEVER && fits.test(next - 1)) {
        return bisect(fits, from, next - 1);
      }
      from = next;
    }
    return from;
  }

  /** Returns the first time that passes, after one that fails and up to one that passes. */
  private static long bisect(LongPredicate test, long fails, long passes) {
    long middle = (fails + passes) / 2;
    if (middle == fails) {
      return passes;
    }
    return test.test(middle) ? bisect(test, fails, middle) : bisect(test, middle, passes);
  }

  private static BigDecimal missing(List<Charge> shares, PlacedDraw placed) {
    return shares.stream().map(Charge::amount).reduce(placed.draw().least(), BigDecimal::subtract);
  }

  /** Takes what is there from all sources before it backorders at any. */
  private static List<Charge> shares(PlacedDraw placed, Map<CounterId, Charge> wanted, Room room) {
    List<Charge> shares = new ArrayList<>();
    Map<CounterId, Charge> taken = new HashMap<>();
    BigDecimal rest = placed.draw().amount();
    for (boolean withBackorders : List.of(false, true)) {
      for (Charge source : placed.sources()) {
        Charge soFar =
            taken.getOrDefault(source.counter(), requireNonNull(wanted.get(source.counter())));
        BigDecimal amount =
            rest.signum() == 0 ? ZERO : room.of(source, soFar, withBackorders).min(rest);
        if (amount.signum() > 0 && (!placed.draw().isWhole() || amount.compareTo(rest) == 0)) {
          Charge share = PlacedDraw.share(source, amount);
          shares.add(share);
          taken.put(source.counter(), soFar.plus(share));
          rest = rest.subtract(amount);
        }
      }
    }
    return shares;
  }
}
