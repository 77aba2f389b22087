package dev.headroom.model;

import static dev.headroom.internal.Micros.NEVER;
import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Rule;
import dev.headroom.Stock;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.StoreTransaction;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** A store's conditional UPDATE accepts exactly when {@link Rule#canDeduct} does. */
public abstract class TakeProperties {
  private static final BigDecimal SMALLEST = new BigDecimal("0.00000001");
  private static final BigDecimal LARGEST_TOTAL = ONE.movePointRight(30).subtract(SMALLEST);

  /** An amount to take from a counter. */
  public record Take(BigDecimal limit, BigDecimal used, BigDecimal amount) {
    boolean fits() {
      return Rule.canDeduct(limit, used, amount);
    }

    CounterRow before(int number) {
      CounterId id =
          CounterId.seriesOf("", Stock.named("parity").counter("%03d".formatted(number)));
      return new CounterRow(
          id,
          limit,
          used,
          1,
          0,
          CounterRow.Source.RECEIVED,
          0,
          NEVER,
          NEVER,
          NEVER,
          BigDecimal.ZERO,
          0,
          "");
    }

    CounterRow after(int number) {
      return fits() ? before(number).with(used.add(amount), 2) : before(number);
    }
  }

  protected abstract CounterStore store();

  @Property(seed = "1", tries = 400)
  public void oneCounter(@ForAll("takes") Take take) {
    manyCounters(List.of(take));
  }

  @Property(seed = "2", tries = 100)
  public void manyCounters(@ForAll("manyTakes") List<Take> takes) {
    List<CounterRow> before = new ArrayList<>();
    List<CounterRow> after = new ArrayList<>();
    SortedMap<CounterId, BigDecimal> amounts = new TreeMap<>();
    Map<CounterId, String> details = new HashMap<>();
    for (int i = 0; i < takes.size(); i++) {
      before.add(takes.get(i).before(i));
      String parts = i % 3 == 1 ? "{\"parts\":[[1," + i + "]]}" : "";
      if (!parts.isEmpty()) {
        details.put(before.get(i).id(), parts);
      }
      after.add(takes.get(i).after(i).withDetails(takes.get(i).fits() ? parts : ""));
      amounts.put(before.get(i).id(), takes.get(i).amount());
    }
    try (StoreTransaction tx = begin()) {
      tx.createCounters(before);

      assertThat(tx.take(amounts, details)).isEqualTo(takes.stream().filter(Take::fits).count());
      assertThat(tx.counters(List.copyOf(amounts.keySet())))
          .containsExactlyInAnyOrderElementsOf(after);
    }
  }

  @Property(seed = "3", tries = 200)
  public void oneCounterOnlyIfItIsAsExpected(@ForAll("takes") Take take) {
    CounterRow row = take.before(0);
    try (StoreTransaction tx = begin()) {
      tx.createCounters(List.of(row));

      assertThat(tx.takeFrom(row.with(row.used(), 2), take.amount(), NEVER, "")).isFalse();
      assertThat(tx.takeFrom(row, take.amount(), NEVER, "")).isEqualTo(take.fits());
      assertThat(tx.counters(List.of(row.id()))).containsExactly(take.after(0));
    }
  }

  /** No transaction commits, so each one finds the store empty. */
  private StoreTransaction begin() {
    return store().begin(Duration.ofMinutes(1));
  }

  /** Most limits are at or next to the sum, where a float or a rounded number would show. */
  @Provide
  protected Arbitrary<Take> takes() {
    Arbitrary<BigDecimal> spare =
        Arbitraries.oneOf(
            Arbitraries.of(ZERO, SMALLEST, SMALLEST.negate()),
            Arbitraries.of(ZERO, ONE, ONE.negate()),
            decimals(29),
            decimals(20).map(BigDecimal::negate));
    return Combinators.combine(decimals(30), decimals(20), spare)
        .as(
            (used, amount, room) ->
                new Take(used.add(amount).add(room).max(ZERO).min(LARGEST_TOTAL), used, amount))
        .withoutEdgeCases();
  }

  @Provide
  protected Arbitrary<List<Take>> manyTakes() {
    return takes().list().ofMinSize(2).ofMaxSize(30);
  }

  /** Returns numbers with up to this many digits before the point, and 8 after it. */
  private static Arbitrary<BigDecimal> decimals(int digits) {
    BigInteger largest = BigInteger.TEN.pow(digits + 8).subtract(BigInteger.ONE);
    return Arbitraries.oneOf(
        Arbitraries.of("0", "0.00000001", "0.1", "0.2", "1", "9007199254740993")
            .map(BigDecimal::new),
        Arbitraries.just(new BigDecimal(largest, 8)),
        Arbitraries.bigIntegers().between(BigInteger.ZERO, largest).map(n -> new BigDecimal(n, 8)),
        Arbitraries.randomValue(
            random -> new BigDecimal(new BigInteger(128, random).mod(largest), 8)));
  }
}
