package dev.headroom.model.stock;

import dev.headroom.Headroom;
import dev.headroom.contract.JoinableFixture;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.statistics.StatisticsReport;

/**
 * Holds a store to the model of stock. The seed is fixed, so that a build is repeatable. For a long
 * run, set {@code -Dheadroom.stock.tries=100000} and any {@code -Dheadroom.stock.seed}.
 */
@AddLifecycleHook(value = Tries.class, propagateTo = PropagationMode.ALL_DESCENDANTS)
public abstract class StockProperties<H extends Headroom & AutoCloseable> implements Tries.Usual {
  static final Instant START = Instant.parse("2020-03-02T00:00:00Z");
  private static final List<List<Action>> CALLS_AND_UNDOS =
      List.of(
          List.of(Action.DEDUCT, Action.CANCEL),
          List.of(Action.CHARGE, Action.CANCEL),
          List.of(Action.DEDUCT_DRAW, Action.CANCEL),
          List.of(Action.RESERVE, Action.RELEASE),
          List.of(Action.RESERVE, Action.ALLOCATE, Action.CAPTURE, Action.CANCEL),
          List.of(Action.TRANSFER, Action.CANCEL_DELIVERY),
          List.of(Action.RESTOCK, Action.CANCEL_DELIVERY));

  protected abstract JoinableFixture<H> fixture();

  @Provide
  protected Arbitrary<Story> stories() {
    return Story.any();
  }

  @Provide
  Arbitrary<Step> steps() {
    return Story.anyStep(List.of(Action.values()));
  }

  @Property
  @StatisticsReport(onFailureOnly = true)
  void everyFigureIsTheModelsAndSweepingChangesNone(@ForAll("stories") Story story) {
    try (Trial<H> trial = new Trial<>(fixture(), START)) {
      play(story, trial, () -> trial.compareFigures());
      trial.same(List.of(), trial.headroom.maintenance().reconcile().drifts());
      for (int hours : List.of(1, 2, 3)) {
        trial.pass(hours * Warehouse.HOUR);
        trial.compareFigures();
        trial.sweep();
        trial.compareFigures();
      }
      checkCoverage(trial.reached);
    }
  }

  /** Is given the applied writes and the hard cases of each story that is compared. */
  protected void checkCoverage(Set<Enum<?>> reached) {}

  @Property
  void aCallAndItsUndoChangeNoFigure(@ForAll("stories") Story story, @ForAll("steps") Step step) {
    try (Trial<H> trial = new Trial<>(fixture(), START)) {
      Clerk clerk = play(story, trial, () -> {});
      for (List<Action> calls : CALLS_AND_UNDOS) {
        List<String> before = trial.stockFigures();
        if (clerk.perform(step.doing(calls.get(0)))) {
          boolean undone = false;
          for (Action next : calls.subList(1, calls.size())) {
            undone = clerk.perform(step.doing(next));
          }
          // Rule 8 refuses to take back a delivery that has covered a hold.
          if (undone) {
            trial.same(before, trial.stockFigures());
          }
        }
      }
    }
  }

  /** Plays a story and, after each step, compares two readings of what is stored. */
  protected final void afterEachStep(Story story, Instant start, Readings readings) {
    try (Trial<H> trial = new Trial<>(fixture(), start)) {
      play(story, trial, () -> readings.compare(trial::same));
    }
  }

  /** Hands each expected and actual reading to the judge. */
  protected interface Readings {
    void compare(BiConsumer<List<?>, List<?>> judge);
  }

  private static Clerk play(Story story, Trial<?> trial, Runnable afterEachStep) {
    Clerk clerk = new Clerk(trial);
    for (Step step : story.steps()) {
      trial.pass(story.ticking() ? 1 : 0);
      clerk.perform(step);
      afterEachStep.run();
    }
    return clerk;
  }
}
