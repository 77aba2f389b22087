package dev.headroom.model.windows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Headroom;
import dev.headroom.contract.MutableClock;
import dev.headroom.contract.StoreFixture;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.SplittableRandom;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

/**
 * A rolling limit agrees with a model that keeps every event. A subclass sets the number of
 * sequences with {@code @PropertyDefaults}.
 *
 * @param <H> what the store's builder builds
 */
public abstract class RollingProperties<H extends Headroom & AutoCloseable> {
  private static final int STEPS = 150;

  protected abstract StoreFixture<H> fixture();

  @Property(seed = "5", edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
  public void theLimitIsNeverPassedAndAmountsComeBackOnTime(
      @ForAll("lengths") Duration length, @ForAll long seed) throws Exception {
    StoreFixture<H> fixture = fixture();
    fixture.empty();
    MutableClock clock = new MutableClock(Instant.parse("2030-05-15T09:00:00.000007Z"));
    try (H headroom =
        fixture.start(
            settings -> settings.clock(clock).sweeper(false).timeout(Duration.ofMinutes(2)))) {
      RollingScenario scenario =
          new RollingScenario(headroom, clock, length, new SplittableRandom(seed));
      for (int i = 0; i < STEPS; i++) {
        scenario.step();
      }
      assertThat(headroom.maintenance().reconcile().drifts()).isEmpty();
    }
  }

  @Provide
  protected Arbitrary<Duration> lengths() {
    return Arbitraries.oneOf(
        Arbitraries.of("PT1S", "PT1.000099S", "PT1M", "PT24H", "P366D").map(Duration::parse),
        Arbitraries.longs()
            .between(1_000_000, Duration.ofDays(366).toNanos() / 1_000)
            .map(micros -> Duration.of(micros, ChronoUnit.MICROS)));
  }
}
