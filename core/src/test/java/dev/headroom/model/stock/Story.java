package dev.headroom.model.stock;

import static dev.headroom.model.stock.Action.BEGIN_COUNT;
import static dev.headroom.model.stock.Action.CANCEL;
import static dev.headroom.model.stock.Action.CANCEL_DELIVERY;
import static dev.headroom.model.stock.Action.CAPTURE;
import static dev.headroom.model.stock.Action.CHARGE;
import static dev.headroom.model.stock.Action.DEDUCT;
import static dev.headroom.model.stock.Action.HAND_IN;
import static dev.headroom.model.stock.Action.LOOK_BACK;
import static dev.headroom.model.stock.Action.PASS;
import static dev.headroom.model.stock.Action.REFUND;
import static dev.headroom.model.stock.Action.RESERVE;
import static dev.headroom.model.stock.Action.RESTOCK;
import static dev.headroom.model.stock.Action.SET_FLOOR;
import static dev.headroom.model.stock.Action.TRANSFER;
import static net.jqwik.api.Arbitraries.frequency;
import static net.jqwik.api.Arbitraries.integers;
import static net.jqwik.api.Combinators.combine;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;

/**
 * Steps on two items, which start empty.
 *
 * @param ticking whether each step takes a minute; if not, many calls share one instant
 */
public record Story(List<Step> steps, boolean ticking) {
  static final List<String> LOT_NAMES = List.of("A", "B", "C");

  /** Few kinds of step, so that they often act on the same units. */
  private static final List<Action> LATE_COUNTS =
      List.of(
          RESTOCK,
          DEDUCT,
          DEDUCT,
          RESERVE,
          CHARGE,
          SET_FLOOR,
          CANCEL,
          REFUND,
          CAPTURE,
          TRANSFER,
          CANCEL_DELIVERY,
          BEGIN_COUNT,
          BEGIN_COUNT,
          LOOK_BACK,
          HAND_IN);

  private static final List<Action> CANCELLED_DELIVERIES =
      List.of(
          PASS,
          RESTOCK,
          DEDUCT,
          DEDUCT,
          CHARGE,
          SET_FLOOR,
          CANCEL,
          REFUND,
          TRANSFER,
          CANCEL_DELIVERY,
          CANCEL_DELIVERY,
          CANCEL_DELIVERY);

  static Arbitrary<Story> any() {
    return Arbitraries.frequencyOf(
        Tuple.of(3, of(List.of(Action.values()))),
        Tuple.of(2, of(LATE_COUNTS)),
        Tuple.of(1, of(CANCELLED_DELIVERIES)));
  }

  private static Arbitrary<Story> of(List<Action> kinds) {
    Arbitrary<List<Step>> steps =
        anyStep(kinds)
            .list()
            .ofMinSize(1)
            .ofMaxSize(60)
            .withSizeDistribution(RandomDistribution.uniform());
    return combine(steps, oneIn(2)).as((list, still) -> new Story(list, !still));
  }

  /** An action that is listed twice comes twice as often. */
  static Arbitrary<Step> anyStep(List<Action> kinds) {
    Arbitrary<Target> targets =
        combine(
                frequency(Tuple.of(4, "near"), Tuple.of(1, "far")),
                frequency(Tuple.of(8, ""), Tuple.of(3, "A"), Tuple.of(2, "B"), Tuple.of(1, "C")))
            .as(Target::new);
    Arbitrary<Amount> lines = combine(targets, upTo(5).map(n -> n + 1)).as(Amount::new);
    Arbitrary<List<Amount>> oneOrTwoLines =
        combine(lines, lines, oneIn(4))
            .as(
                (first, second, both) ->
                    both && !first.target().equals(second.target())
                        ? List.of(first, second)
                        : List.of(first));
    Arbitrary<Action> actions = frequency(kinds.stream().map(a -> Tuple.of(a.weight, a)).toList());
    return combine(
            actions, oneOrTwoLines, upTo(11), upTo(11), oneIn(10), Arbitraries.of(Step.Way.class))
        .as(Step::new);
  }

  /** Returns a time by which every step has been made. */
  public int minutes() {
    return steps.stream()
        .mapToInt(step -> step.action() == Action.PASS ? Warehouse.HOUR + 1 : 1)
        .sum();
  }

  /** A failure lists the calls that the steps came to. */
  @Override
  public String toString() {
    return steps.size() + " steps";
  }

  private static Arbitrary<Integer> upTo(int max) {
    return integers().between(0, max).withDistribution(RandomDistribution.uniform());
  }

  private static Arbitrary<Boolean> oneIn(int times) {
    return frequency(Tuple.of(times - 1, false), Tuple.of(1, true));
  }
}
