package dev.headroom.model.units;

import dev.headroom.Headroom;
import dev.headroom.contract.StoreFixture;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;

/**
 * After every step of a random sequence, every figure agrees with a count of units. The {@link
 * Shop} shares no formula with Headroom, so it also catches a figure that is wrong by design. A
 * subclass sets the number of sequences with {@code @PropertyDefaults}.
 *
 * @param <H> what the store's builder builds
 */
public abstract class UnitCountProperties<H extends Headroom & AutoCloseable> {
  private static final List<List<Goods>> RANGES =
      List.of(
          Goods.ALL,
          Goods.STOCK,
          List.of(Goods.SHOES, Goods.SOCKS),
          List.of(Goods.GIVEN, Goods.FROM_FUNCTION, Goods.ROLLING),
          List.of(Goods.DAILY_CONSTANT, Goods.NIGHTLY));

  protected abstract StoreFixture<H> fixture();

  /** Returns nothing for a store that has no snapshots and cannot roll back. */
  protected abstract Optional<Caller<H>> caller();

  @Property(seed = "4", edgeCases = EdgeCasesMode.NONE)
  public void everyFigureAgreesWithACountOfUnits(
      @ForAll("ranges") int range, @ForAll("steps") List<Long> steps) throws Exception {
    try (ShopScenario<H> scenario = new ShopScenario<>(fixture(), caller(), RANGES.get(range))) {
      scenario.play(steps);
    }
  }

  @Provide
  protected Arbitrary<Integer> ranges() {
    return Arbitraries.of(0, 1, 2, 3, 4);
  }

  @Provide
  protected Arbitrary<List<Long>> steps() {
    return Arbitraries.randomValue(Random::nextLong)
        .list()
        .ofMaxSize(150)
        .withSizeDistribution(RandomDistribution.uniform());
  }
}
