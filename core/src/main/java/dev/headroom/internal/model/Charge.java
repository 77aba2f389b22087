package dev.headroom.internal.model;

import static java.math.BigDecimal.ZERO;

import dev.headroom.internal.Amounts;
import dev.headroom.internal.Micros;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.HoldRow;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An amount of one counter, as the ledger keeps it. Lists of charges are in lock order.
 *
 * @param counter the counter and its window
 * @param amount all of it
 * @param named whether the caller named the window
 * @param parts how much of it is of which lot or debt, or leaves a rolling window at which time
 * @param resets how often its limit had been reset when the parts were last worked out
 * @param lots how much of the amount was asked of which named lot
 */
public record Charge(
    CounterId counter,
    BigDecimal amount,
    boolean named,
    List<Part> parts,
    long resets,
    Map<String, BigDecimal> lots) {
  public Charge {
    amount = Amounts.plain(amount);
  }

  public Charge(
      CounterId counter, BigDecimal amount, boolean named, List<Part> parts, long resets) {
    this(counter, amount, named, parts, resets, Map.of());
  }

  public Charge(CounterId counter, BigDecimal amount) {
    this(counter, amount, false, List.of(), 0);
  }

  /** Returns what these rows of one hold have of a counter. */
  public static Charge of(CounterId counter, List<HoldRow> rows) {
    Charge sum = new Charge(counter, ZERO);
    for (HoldRow row : rows) {
      sum =
          sum.plus(sum.of(row.amount()).with(Part.unlessUndated(row.lapsesAt(), row.amount()), 0));
    }
    return sum;
  }

  /** Returns whether some of it was backordered, so that only its item knows which lots it has. */
  public boolean hasDebts() {
    return parts.stream().anyMatch(part -> LotInfo.isDebt(part.lapsesAt()));
  }

  public CounterId series() {
    return counter.series();
  }

  public boolean isZero() {
    return amount.signum() == 0;
  }

  /** Returns another amount of the same counter, without parts or lots. */
  public Charge of(BigDecimal other) {
    return new Charge(counter, other, named, List.of(), 0);
  }

  public Charge with(List<Part> parts, long resets) {
    return new Charge(counter, amount, named, parts, resets, lots);
  }

  public Charge naming(Map<String, BigDecimal> others) {
    return others.equals(lots) ? this : new Charge(counter, amount, named, parts, resets, others);
  }

  /** Returns the line's amount and lots, on this charge's counter and window. */
  public Charge like(Charge line) {
    return of(line.amount).naming(line.lots);
  }

  public BigDecimal undated() {
    return amount.subtract(Part.sum(parts));
  }

  /** Returns its parts, and then the rest as a part that never expires. */
  public List<Part> allParts() {
    BigDecimal rest = undated();
    return rest.signum() == 0 ? parts : Part.plus(parts, List.of(new Part(Micros.NEVER, rest)));
  }

  /**
   * Returns this much of a limit's charge: first the parts that roll off soonest, and then the
   * rest.
   */
  public Charge first(BigDecimal some) {
    return new Charge(counter, some, named, Part.first(parts, some), resets);
  }

  public Charge negated() {
    return new Charge(counter, amount.negate(), named, Part.negated(parts), resets);
  }

  public Charge plus(Charge more) {
    return new Charge(
        counter,
        amount.add(more.amount),
        named && more.named,
        Part.plus(parts, more.parts),
        resets,
        plus(lots, more.lots));
  }

  /** Adds amounts by the names of lots, and sorts them by those. */
  public static Map<String, BigDecimal> plus(
      Map<String, BigDecimal> some, Map<String, BigDecimal> more) {
    if (some.isEmpty() || more.isEmpty()) {
      return some.isEmpty() ? more : some;
    }
    Map<String, BigDecimal> sums = new TreeMap<>(some);
    more.forEach((lot, amount) -> sums.merge(lot, amount, (a, b) -> Amounts.plain(a.add(b))));
    return sums;
  }

  /** Returns the lot of a source or a line that names just one, or null. */
  public @Nullable String lot() {
    return lots.isEmpty() ? null : lots.keySet().iterator().next();
  }

  /** Returns how much of the amount names no lot. */
  public BigDecimal ofAnyLot() {
    return lots.values().stream().reduce(amount, BigDecimal::subtract);
  }

  public Charge minus(Charge some) {
    return plus(some.negated());
  }

  /** Adds two lists, counter by counter. */
  public static List<Charge> plus(List<Charge> some, List<Charge> more) {
    if (some.isEmpty() || more.isEmpty()) {
      return some.isEmpty() ? more : some;
    }
    return summed(Stream.concat(some.stream(), more.stream()));
  }

  public static List<Charge> summed(Stream<Charge> charges) {
    Map<CounterId, Charge> sums = new TreeMap<>();
    charges.forEach(charge -> sums.merge(charge.counter, charge, Charge::plus));
    return List.copyOf(sums.values());
  }

  public static List<Charge> nonZero(List<Charge> charges) {
    return charges.stream().filter(charge -> !charge.isZero()).toList();
  }

  static List<Charge> without(List<Charge> charges, Predicate<CounterId> erased) {
    return charges.stream().filter(charge -> !erased.test(charge.counter)).toList();
  }

  public static Map<CounterId, Charge> byCounter(List<Charge> charges) {
    Map<CounterId, Charge> map = new HashMap<>();
    charges.forEach(charge -> map.put(charge.counter, charge));
    return map;
  }

  public static Map<CounterId, BigDecimal> amounts(List<Charge> charges) {
    Map<CounterId, BigDecimal> amounts = new HashMap<>();
    charges.forEach(charge -> amounts.put(charge.counter, charge.amount));
    return amounts;
  }
}
