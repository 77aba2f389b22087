package dev.headroom.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.StockLevel;
import dev.headroom.contract.JoinableFixture;
import dev.headroom.contract.MutableClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * Plays one sequence on two instances over one store, before an {@link Oracle}. They take turns at
 * random, so that what each remembers of the counters is often stale.
 */
final class Scenario<H extends Headroom & AutoCloseable> implements AutoCloseable {
  /** How the calls of a turn reach the engine. */
  enum Route {
    ALONE(1, 1),
    JOINED(1, 3),
    JOINED_AND_ROLLED_BACK(1, 2),
    BATCHED(2, 12);

    private final int fewestCalls;
    private final int mostCalls;

    Route(int fewestCalls, int mostCalls) {
      this.fewestCalls = fewestCalls;
      this.mostCalls = mostCalls;
    }
  }

  private final JoinableFixture<H> fixture;
  private final BiConsumer<Call, Object> observer;
  private final MutableClock clock = new MutableClock(Workload.START);
  private final Batcher batcher = new Batcher();
  private final Workload workload = new Workload(this::readLevel);
  private final Oracle oracle;
  private final List<H> instances;
  private final List<String> transcript = new ArrayList<>();

  /** The observer is told each call with its outcome or exception. */
  Scenario(
      JoinableFixture<H> fixture,
      Function<Workload, Oracle> oracle,
      BiConsumer<Call, Object> observer) {
    this.oracle = oracle.apply(workload);
    this.fixture = fixture;
    this.observer = observer;
    fixture.empty();
    this.instances = List.of(start(), start());
  }

  private H start() {
    return fixture.start(
        settings ->
            settings
                .clock(clock)
                .sweeper(false)
                .timeout(Duration.ofMinutes(2))
                .maxTransactions(1)
                .listener(batcher));
  }

  /** Plays a turn for each seed, so that dropping seeds shrinks a failure. */
  void play(List<Long> seeds, List<Route> routes) {
    try {
      verifyLevelsOnEveryInstance();
      for (long seed : seeds) {
        RandomGenerator dice = new SplittableRandom(seed);
        turn(dice, routes.get(dice.nextInt(routes.size())));
      }
      oracle.verifyLedger(instances.get(0));
      assertThat(instances.get(0).maintenance().reconcile().drifts()).isEmpty();
    } catch (AssertionError e) {
      throw new AssertionError(String.join("\n", transcript) + "\n" + e.getMessage(), e);
    }
  }

  private void turn(RandomGenerator dice, Route route) {
    int number = dice.nextInt(instances.size());
    H instance = instances.get(number);
    if (dice.nextInt(route == Route.BATCHED ? 2 : 4) == 0) {
      clock.advance(Workload.pause(dice));
      oracle.moveTo(clock.instant());
    }
    if (dice.nextInt(12) == 0) {
      transcript.add("sweep");
      instance.maintenance().sweep();
    }
    if (dice.nextInt(12) == 0) {
      workload.deploy(dice);
      verifyLevelsOnEveryInstance();
    }
    int count = dice.nextInt(route.fewestCalls, route.mostCalls + 1);
    List<Call> calls =
        Stream.generate(() -> oracle.choose(workload.nextOfThisDeployment(dice), dice))
            .limit(count)
            .toList();
    transcript.add("%s on instance %s at %s".formatted(route, number, clock.instant()));
    calls.forEach(call -> transcript.add("  " + call));
    switch (route) {
      case ALONE -> verify(calls, send(instance, calls));
      case JOINED -> verify(calls, fixture.joined(instance, joined -> send(joined, calls)));
      case JOINED_AND_ROLLED_BACK -> sendAndRollBack(instance, calls);
      case BATCHED -> verify(calls, batcher.send(instance, calls));
    }
    oracle.verifyLevels(instance);
  }

  /** This also makes the deployed definitions the newest that each instance has met. */
  private void verifyLevelsOnEveryInstance() {
    instances.forEach(oracle::verifyLevels);
  }

  private static List<Object> send(Headroom headroom, List<Call> calls) {
    List<Object> answers = new ArrayList<>();
    for (Call call : calls) {
      try {
        answers.add(call.on(headroom));
      } catch (RuntimeException e) {
        answers.add(e);
      }
    }
    return answers;
  }

  private void sendAndRollBack(H instance, List<Call> calls) {
    assertThatThrownBy(
            () ->
                fixture.joined(
                    instance,
                    joined -> {
                      throw new CancellationException("Rolling back " + send(joined, calls));
                    }))
        .isInstanceOf(CancellationException.class);
  }

  private void verify(List<Call> calls, List<Object> answers) {
    for (int i = 0; i < calls.size(); i++) {
      Call call = calls.get(i);
      try {
        oracle.verify(call, answers.get(i));
      } catch (AssertionError e) {
        throw new AssertionError(call + " got " + answers.get(i) + "\n" + e.getMessage(), e);
      }
      observer.accept(call, answers.get(i));
    }
  }

  private StockLevel readLevel(Counter stock) {
    StockLevel level = instances.get(0).level(stock);
    oracle.noteReading(level);
    return level;
  }

  @Override
  public void close() throws Exception {
    oracle.close();
    for (H instance : instances) {
      instance.close();
    }
  }
}
