package dev.headroom.internal.model;

import dev.headroom.internal.Amounts;
import dev.headroom.spi.CounterId;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * An amount of one counter, as the ledger keeps it. Lists of charges are in lock order.
 *
 * @param counter the counter and its window
 * @param amount all of it
 * @param named whether the caller named the window
 * @param parts how much of it lapses, and when; the rest never does
 * @param resets how often its limit had been reset when the parts were last worked out
 */
public record Charge(
    CounterId counter, BigDecimal amount, boolean named, List<Part> parts, long resets) {
  public Charge {
    amount = Amounts.plain(amount);
  }

  public Charge(CounterId counter, BigDecimal amount) {
    this(counter, amount, false, List.of(), 0);
  }

  public CounterId series() {
    return counter.series();
  }

  public boolean isZero() {
    return amount.signum() == 0;
  }

  /** Returns another amount of the same counter, of which nothing lapses. */
  public Charge of(BigDecimal other) {
    return new Charge(counter, other, named, List.of(), 0);
  }

  public Charge with(List<Part> parts, long resets) {
    return new Charge(counter, amount, named, parts, resets);
  }

  public BigDecimal undated() {
    return amount.subtract(Part.sum(parts));
  }

  /** Returns so much of it: what lapses first, then what never does, and backorders last. */
  public Charge first(BigDecimal some) {
    List<Part> backorders = parts.stream().filter(Part::isBackorder).toList();
    BigDecimal real = amount.subtract(Part.sum(backorders));
    List<Part> first =
        Part.plus(
            Part.first(parts.subList(0, parts.size() - backorders.size()), some),
            Part.first(backorders, some.subtract(real)));
    return new Charge(counter, some, named, first, resets);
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
        resets);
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

  public static Map<CounterId, BigDecimal> amounts(List<Charge> charges) {
    Map<CounterId, BigDecimal> amounts = new HashMap<>();
    charges.forEach(charge -> amounts.put(charge.counter, charge.amount));
    return amounts;
  }
}
