package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.internal.Micros;
import dev.headroom.internal.model.Part;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The usage in one counter's rolling window, by the time at which it rolls off. */
final class ExpiringAmounts {
  private final TreeMap<Long, BigDecimal> amounts = new TreeMap<>();
  private BigDecimal sum = ZERO;
  private long lapsedAt;

  ExpiringAmounts(List<Part> parts, long lapsedAt) {
    parts.forEach(this::add);
    this.lapsedAt = lapsedAt;
  }

  BigDecimal sum() {
    return sum;
  }

  BigDecimal sumUpTo(long time) {
    return amounts.headMap(time, true).values().stream().reduce(ZERO, BigDecimal::add);
  }

  long lapsedAt() {
    return lapsedAt;
  }

  int size() {
    return amounts.size();
  }

  long next() {
    return amounts.isEmpty() ? Micros.NEVER : amounts.firstKey();
  }

  long firstAfter(long time) {
    return requireNonNullElse(amounts.higherKey(time), Micros.NEVER);
  }

  BigDecimal at(long time) {
    return amounts.getOrDefault(time, ZERO);
  }

  List<Part> parts() {
    List<Part> parts = new ArrayList<>(amounts.size());
    amounts.forEach((time, amount) -> parts.add(new Part(time, amount)));
    return parts;
  }

  /** Adds a signed amount. */
  void add(Part part) {
    BigDecimal amount = at(part.lapsesAt()).add(part.amount());
    if (amount.signum() == 0) {
      amounts.remove(part.lapsesAt());
    } else {
      amounts.put(part.lapsesAt(), amount);
    }
    sum = sum.add(part.amount());
  }

  /** Removes what has rolled off by now, and returns it. */
  List<Part> lapse(long now) {
    List<Part> lapsed = new ArrayList<>(0);
    while (next() <= now) {
      lapsedAt = Math.max(lapsedAt, next());
      Part part = new Part(next(), at(next()));
      add(new Part(part.lapsesAt(), part.amount().negate()));
      lapsed.add(part);
    }
    return lapsed;
  }

  /** Returns when this much will have rolled off, or never. */
  long whenLapsed(BigDecimal amount) {
    BigDecimal rest = amount;
    for (Map.Entry<Long, BigDecimal> each : amounts.entrySet()) {
      rest = rest.subtract(each.getValue());
      if (rest.signum() <= 0) {
        return each.getKey();
      }
    }
    return Micros.NEVER;
  }
}
