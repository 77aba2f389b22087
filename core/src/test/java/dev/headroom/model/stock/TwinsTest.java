package dev.headroom.model.stock;

import static dev.headroom.model.stock.Naming.counter;
import static dev.headroom.model.stock.Warehouse.HOUR;
import static java.util.function.Predicate.not;

import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.StockLevel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/**
 * Two instances of Headroom whose stories should come to the same figures. No model takes part, so
 * a mistake that the model shares cannot hide here.
 */
@AddLifecycleHook(value = Tries.class, propagateTo = PropagationMode.ALL_DESCENDANTS)
class TwinsTest implements Tries.Usual {
  @Override
  public int tries() {
    return 100;
  }

  @Provide
  Arbitrary<Step> step() {
    return Story.anyStep(Twin.ACTIONS);
  }

  @Provide
  Arbitrary<List<Step>> steps() {
    return step().list().ofMaxSize(16).withSizeDistribution(RandomDistribution.uniform());
  }

  @Property
  @StatisticsReport(onFailureOnly = true)
  void aLateCountGivesWhatItWouldHaveGivenAtItsMoment(
      @ForAll("steps") List<Step> before,
      @ForAll("step") Step count,
      @ForAll("steps") List<Step> meanwhile,
      @ForAll("steps") List<Step> after) {
    Statistics.collect(compareCounts(before, count, meanwhile, after));
    Statistics.coverage(checker -> checker.check(true).percentage(share -> share > 50));
  }

  /** Whatever the sale took, and whether it is refunded before or after the lot's deadline. */
  @Property
  @StatisticsReport(onFailureOnly = true)
  void aDeliveryThatIsSoldAndCancelledChangesNoFigure(
      @ForAll("steps") List<Step> before,
      @ForAll("step") Step delivery,
      @ForAll("step") Step sale,
      @ForAll boolean transferred) {
    Action how = transferred ? Action.TRANSFER : Action.RESTOCK;
    Statistics.collect(how, compareDeliveries(before, delivery, sale, how));
    Statistics.coverage(
        checker -> {
          checker.check(Action.RESTOCK, true).percentage(share -> share > 20);
          checker.check(Action.TRANSFER, true).percentage(share -> share > 20);
        });
  }

  /** Returns whether the count was applied, and so the twins were compared. */
  static boolean compareCounts(
      List<Step> before, Step count, List<Step> meanwhile, List<Step> after) {
    try (Twin onTime = new Twin();
        Twin late = new Twin()) {
      before.forEach(step -> areAlike(step, onTime, late));
      Target target = count.lines().get(0).target();
      Optional<Outcome> first = submit(onTime, onTime.headroom.level(counter(target)), count);
      StockLevel level = late.headroom.level(counter(target));
      int moment = late.now;
      late.transcript.add("      level of " + target);
      for (int i = 0; i < meanwhile.size(); i++) {
        if (!areAlike(meanwhile.get(i), onTime, late)) {
          // A late count changes no verdict, so a call whose verdict depends on it is left out.
          List<Step> others = new ArrayList<>(meanwhile);
          others.remove(i);
          return compareCounts(before, count, others, after);
        }
      }
      List<String> sold = late.soldUnits();
      Optional<Outcome> second = submit(late, level, count);
      boolean hasExpired = !late.lotDeadlines.subSet(moment + 1, late.now + 1).isEmpty();
      if (hasExpired && reason(second).equals(Optional.of(Reason.STALE_LEVEL))) {
        return false;
      }
      // A count of 0 agrees with a lot that has arrived only since.
      if (!isApplied(second) || counted(level, count) != 0) {
        same(late, reason(first).stream().toList(), reason(second).stream().toList());
      }
      same(late, List.of(), sold.stream().filter(not(late.soldUnits()::contains)).toList());
      finish(after, count.pick(), onTime, late);
      return isApplied(second);
    }
  }

  /** Returns whether the delivery was applied and cancelled, and so the twins were compared. */
  static boolean compareDeliveries(List<Step> before, Step delivery, Step sale, Action how) {
    try (Twin without = new Twin();
        Twin with = new Twin()) {
      String from = delivery.lines().get(0).item();
      Target item = Target.whole(how == Action.TRANSFER ? Warehouse.other(from) : from);
      List<Amount> sold = List.of(new Amount(item, sale.lines().get(0).units()));
      before.forEach(step -> areAlike(step, without, with));
      if (how == Action.TRANSFER) {
        areAlike(delivery.doing(Action.RESTOCK), without, with);
      }
      areAlike(sale.doing(Action.SET_FLOOR, sold, 11), without, with);
      boolean delivered = isApplied(with.perform(delivery.doing(how)));
      without.passUntil(with.now);
      areAlike(sale.doing(Action.CHARGE, sold, 0), without, with);
      if (!delivered || !isApplied(with.perform(delivery.doing(Action.CANCEL_DELIVERY)))) {
        return false;
      }
      for (Twin twin : List.of(without, with)) {
        twin.passUntil(Math.max(with.now, sale.pick() * HOUR));
        twin.perform(sale.doing(Action.CANCEL));
      }
      passAllDeadlines(Twin.LAST_HOUR, without, with);
      return true;
    }
  }

  private static Optional<Outcome> submit(Twin twin, StockLevel level, Step count) {
    int counted = counted(level, count);
    return twin.call("recount as " + counted, h -> h.recount("count", level.counted(counted)));
  }

  private static int counted(StockLevel level, Step count) {
    int error = count.number() % 2 == 0 ? 1 + count.number() / 4 : -1 - count.number() / 3;
    int found = level.onHand().intValueExact() + error;
    return level.counter().lotName().isPresent() ? Math.max(0, found) : found;
  }

  /** Performs the steps, and at some hour cancels every sale and hold, to see what each had. */
  private static void finish(List<Step> steps, int hour, Twin expected, Twin actual) {
    same(actual, expected.stock(), actual.stock());
    for (Step step : steps) {
      // A sale's record keeps its lots, so the twins may differ in which they let a refund name.
      if (step.action() != Action.REFUND || !step.lines().get(0).target().isLot()) {
        same(actual, summary(step, expected.perform(step)), summary(step, actual.perform(step)));
        same(actual, expected.stock(), actual.stock());
      }
    }
    passAllDeadlines(hour, expected, actual);
    for (String order : actual.orders) {
      expected.call("cancel " + order, h -> h.cancel(order));
      actual.call("cancel " + order, h -> h.cancel(order));
      same(actual, expected.stock(), actual.stock());
    }
    passAllDeadlines(Twin.LAST_HOUR, expected, actual);
  }

  private static void passAllDeadlines(int lastHour, Twin expected, Twin actual) {
    do {
      same(actual, expected.stock(), actual.stock());
      expected.passUntil((actual.now / HOUR + 1) * HOUR);
      actual.passUntil(expected.now);
      actual.transcript.add("%4d  the hour strikes".formatted(actual.now));
    } while (actual.now <= (lastHour + 1) * HOUR);
  }

  /** Performs the step on both, and returns whether verdicts, amounts and moved lots agree. */
  private static boolean areAlike(Step step, Twin one, Twin other) {
    return summary(step, one.perform(step)).equals(summary(step, other.perform(step)));
  }

  private static List<?> summary(Step step, Optional<Outcome> outcome) {
    if (!(outcome.orElse(null) instanceof Outcome.Applied applied)) {
      return List.of("not applied");
    }
    return switch (step.action()) {
      case DEDUCT_DRAW ->
          applied.movements().stream()
              .map(each -> List.of(each.counter(), each.usedChange()))
              .toList();
      case TRANSFER -> applied.movements().stream().map(Movement::lots).toList();
      default -> List.of();
    };
  }

  private static boolean isApplied(Optional<Outcome> outcome) {
    return outcome.filter(Outcome::isApplied).isPresent();
  }

  private static Optional<Reason> reason(Optional<Outcome> outcome) {
    return outcome.map(any -> any instanceof Outcome.Rejected no ? no.reason() : null);
  }

  private static void same(Twin twin, List<?> expected, List<?> actual) {
    Trial.same(twin.transcript, expected, actual);
  }
}
