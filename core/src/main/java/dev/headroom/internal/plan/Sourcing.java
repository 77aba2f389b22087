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
import java.util.stream.Stream;

/**
 * What a request's lines and draws come to on each counter. Writes and checks both go by it.
 *
 * @param charges one for each of the request's counters; meaningless if anything is short
 * @param refusals each counter that a line is short of, and each source of a draw that does not fit
 */
public record Sourcing(List<Charge> charges, List<Refusal> refusals) {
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
    Map<CounterId, Refusal> lacking = new HashMap<>();
    for (Charge line : lines) {
      Refusal refusal =
          accounts
              .apply(line.counter())
              .refusal(ClaimChange.adding(line.of(ZERO), line), underTheRule, now);
      if (refusal != null) {
        lacking.put(line.counter(), refusal);
      }
    }
    Room room =
        (source, taken, backorders) ->
            accounts.apply(source.counter()).roomFor(source.lot(), taken, backorders);

    Map<CounterId, Charge> unmet = new HashMap<>();
    Map<CounterId, Reason> reasons = new HashMap<>();
    Map<CounterId, Long> fitsAt = new HashMap<>();
    for (PlacedDraw drawing : draws) {
      drawing.requireDistinctSources();
      List<Charge> shares = shares(drawing, wanted, room);
      List<Charge> open =
          drawing.sources().stream()
              .filter(source -> !accounts.apply(source.counter()).isPaused(source.lot()))
              .toList();
      BigDecimal missing = missing(shares, drawing);
      if (!underTheRule && missing.signum() > 0) {
        List<Charge> sources =
            Stream.of(open, drawing.sources())
                .map(
                    some ->
                        some.stream()
                            .filter(source -> accounts.apply(source.counter()).knows(source.lot()))
                            .toList())
                .filter(known -> !known.isEmpty())
                .findFirst()
                .orElse(drawing.sources());
        shares.add(PlacedDraw.share(sources.get(sources.size() - 1), missing));
      } else if (missing.signum() > 0) {
        shares.clear();
        long time = whenItFits(drawing, wanted, accounts);
        for (Charge source : drawing.sources()) {
          if (source.counter().recoversOverTime() || source.counter().hasWindows()) {
            fitsAt.merge(source.counter(), time, Math::max);
          }
          reasons.put(source.counter(), open.isEmpty() ? Reason.PAUSED : Reason.INSUFFICIENT);
          unmet.merge(
              source.counter(), PlacedDraw.share(source, drawing.draw().least()), Charge::plus);
        }
      }
      shares.forEach(share -> wanted.merge(share.counter(), share, Charge::plus));
    }

    List<Charge> charges = new ArrayList<>(lines.size());
    List<Refusal> refusals = new ArrayList<>(0);
    for (Charge line : lines) {
      CounterId id = line.counter();
      Charge charge = requireNonNull(wanted.get(id)).plus(unmet.getOrDefault(id, line.of(ZERO)));
      charges.add(charge);
      Refusal ofLine = lacking.get(id);
      Reason reason = ofLine != null ? ofLine.reason() : reasons.get(id);
      if (ofLine != null && reason != Reason.INSUFFICIENT) {
        refusals.add(ofLine);
      } else if (reason != null) {
        Account account = accounts.apply(id);
        Long ofDraw = fitsAt.get(id);
        refusals.add(
            new Refusal(
                reason,
                ofDraw == null ? account.shortfall(charge) : account.shortfall(charge, ofDraw)));
      }
    }
    return new Sourcing(charges, refusals);
  }

  /** How much more a source has, beside what is taken of its counter. */
  private interface Room {
    BigDecimal of(Charge source, Charge taken, boolean withBackorders);
  }

  /** Returns when enough will have come back to the draw's sources, taken together; or never. */
  private static long whenItFits(
      PlacedDraw drawing, Map<CounterId, Charge> wanted, Function<CounterId, Account> accounts) {
    long last = 0;
    for (Charge source : drawing.sources()) {
      last = Math.max(last, accounts.apply(source.counter()).recoveredAt());
    }
    long tooEarly = 0;
    long fits = last + 1;
    while (fits - tooEarly > 1) {
      long middle = (tooEarly + fits) / 2;
      Room then =
          (source, taken, backorders) -> {
            Account account = accounts.apply(source.counter());
            return account instanceof StockAccount || account.isPaused(null)
                ? account.roomFor(source.lot(), taken, backorders)
                : account.roomAt(middle).subtract(taken.amount()).max(ZERO);
          };
      if (missing(shares(drawing, wanted, then), drawing).signum() <= 0) {
        fits = middle;
      } else {
        tooEarly = middle;
      }
    }
    return fits > last ? Micros.NEVER : fits;
  }

  private static BigDecimal missing(List<Charge> shares, PlacedDraw drawing) {
    return shares.stream().map(Charge::amount).reduce(drawing.draw().least(), BigDecimal::subtract);
  }

  /** Takes what is there from all sources before it backorders at any. */
  private static List<Charge> shares(PlacedDraw drawing, Map<CounterId, Charge> wanted, Room room) {
    List<Charge> shares = new ArrayList<>();
    Map<CounterId, Charge> taken = new HashMap<>();
    BigDecimal rest = drawing.draw().amount();
    for (boolean withBackorders : List.of(false, true)) {
      for (Charge source : drawing.sources()) {
        Charge soFar =
            taken.getOrDefault(source.counter(), requireNonNull(wanted.get(source.counter())));
        BigDecimal amount =
            rest.signum() == 0 ? ZERO : room.of(source, soFar, withBackorders).min(rest);
        if (amount.signum() > 0 && (!drawing.draw().isWhole() || amount.compareTo(rest) == 0)) {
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
