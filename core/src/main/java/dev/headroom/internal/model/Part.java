package dev.headroom.internal.model;

import static java.math.BigDecimal.ZERO;

import dev.headroom.internal.Amounts;
import dev.headroom.internal.Micros;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * An amount that ends at one time: units of a lot, or usage that rolls off a window. Lists of parts
 * are in the order of their times, each time once.
 *
 * @param lapsesAt in epoch microseconds; of stock, the {@link LotInfo key} of a lot or a debt
 * @param amount how much
 */
public record Part(long lapsesAt, BigDecimal amount) {
  /** The time of usage that a reset has wiped. */
  public static final long WIPED = 0;

  public Part {
    amount = Amounts.plain(amount);
  }

  public static BigDecimal at(List<Part> parts, long lapsesAt) {
    for (Part part : parts) {
      if (part.lapsesAt == lapsesAt) {
        return part.amount;
      }
    }
    return ZERO;
  }

  /** Returns the one part of an amount, or none if it never expires. */
  public static List<Part> unlessUndated(long lapsesAt, BigDecimal amount) {
    return lapsesAt == Micros.NEVER ? List.of() : List.of(new Part(lapsesAt, amount));
  }

  public static BigDecimal sum(List<Part> parts) {
    BigDecimal sum = ZERO;
    for (Part part : parts) {
      sum = sum.add(part.amount);
    }
    return sum;
  }

  public static List<Part> negated(List<Part> parts) {
    return parts.stream().map(part -> new Part(part.lapsesAt, part.amount.negate())).toList();
  }

  /** Adds two lists, of which the amounts may be signed. */
  public static List<Part> plus(List<Part> some, List<Part> more) {
    if (some.isEmpty() || more.isEmpty()) {
      return some.isEmpty() ? more : some;
    }
    Map<Long, BigDecimal> sums = new TreeMap<>();
    some.forEach(part -> sums.merge(part.lapsesAt, part.amount, BigDecimal::add));
    more.forEach(part -> sums.merge(part.lapsesAt, part.amount, BigDecimal::add));
    return listOf(sums);
  }

  public static List<Part> listOf(Map<Long, BigDecimal> amounts) {
    List<Part> parts = new ArrayList<>(amounts.size());
    amounts.forEach(
        (key, amount) -> {
          if (amount.signum() != 0) {
            parts.add(new Part(key, amount));
          }
        });
    return List.copyOf(parts);
  }

  /** Returns the first parts up to this amount, with the last one cut to fit. */
  public static List<Part> first(List<Part> parts, BigDecimal amount) {
    List<Part> first = new ArrayList<>(0);
    BigDecimal rest = amount;
    for (int i = 0; i < parts.size() && rest.signum() > 0; i++) {
      Part part = parts.get(i);
      first.add(new Part(part.lapsesAt, part.amount.min(rest)));
      rest = rest.subtract(part.amount);
    }
    return first;
  }
}
