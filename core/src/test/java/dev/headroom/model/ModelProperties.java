package dev.headroom.model;

import dev.headroom.Headroom;
import dev.headroom.contract.JoinableFixture;
import dev.headroom.model.Scenario.Route;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;

/**
 * Random sequences of every operation get from a store what they get from the {@link Model}, or
 * from a {@link TwinOracle twin} in memory. A subclass sets the number of sequences with
 * {@code @PropertyDefaults}.
 *
 * @param <H> what the store's builder builds
 */
public abstract class ModelProperties<H extends Headroom & AutoCloseable> {
  protected abstract JoinableFixture<H> fixture();

  List<Route> joinedRoutes() {
    return List.of(
        Route.JOINED, Route.JOINED, Route.JOINED, Route.JOINED_AND_ROLLED_BACK, Route.ALONE);
  }

  @Property(seed = "1", edgeCases = EdgeCasesMode.NONE)
  public void callsOnTheirOwnFollowTheModel(@ForAll("turns") List<Long> turns) throws Exception {
    play(ModelOracle::new, turns, List.of(Route.ALONE));
  }

  @Property(seed = "2", edgeCases = EdgeCasesMode.NONE)
  public void joinedCallsFollowTheModel(@ForAll("turns") List<Long> turns) throws Exception {
    play(ModelOracle::new, turns, joinedRoutes());
  }

  @Property(seed = "3", edgeCases = EdgeCasesMode.NONE)
  public void aBatchGivesWhatItsCallsWouldGetOneByOne(@ForAll("turns") List<Long> turns)
      throws Exception {
    play(ModelOracle::new, turns, List.of(Route.BATCHED));
  }

  @Property(seed = "6", edgeCases = EdgeCasesMode.NONE)
  public void everyKindOfWriteGetsWhatItWouldGetAloneInMemory(@ForAll("turns") List<Long> turns)
      throws Exception {
    List<Route> routes = new ArrayList<>(joinedRoutes());
    routes.addAll(Collections.nCopies(routes.size(), Route.BATCHED));
    play(TwinOracle::new, turns, routes);
  }

  @Provide
  protected Arbitrary<List<Long>> turns() {
    return Arbitraries.randomValue(Random::nextLong)
        .list()
        .ofMaxSize(60)
        .withSizeDistribution(RandomDistribution.uniform());
  }

  private void play(Function<Workload, Oracle> oracle, List<Long> turns, List<Route> routes)
      throws Exception {
    try (Scenario<H> scenario = new Scenario<>(fixture(), oracle, (call, answer) -> {})) {
      scenario.play(turns, routes);
    }
  }
}
