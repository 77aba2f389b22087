package dev.headroom.faults.soak;

import static dev.headroom.Operation.ADJUST;
import static dev.headroom.Operation.CANCEL;
import static dev.headroom.Operation.CLEAR_LIMIT;
import static dev.headroom.Operation.CONFIRM;
import static dev.headroom.Operation.CONFIRM_OR_RETAKE;
import static dev.headroom.Operation.DEDUCT;
import static dev.headroom.Operation.EXTEND;
import static dev.headroom.Operation.RECOUNT;
import static dev.headroom.Operation.REFUND;
import static dev.headroom.Operation.RELEASE;
import static dev.headroom.Operation.RESERVE;
import static dev.headroom.Operation.RESTOCK;
import static dev.headroom.Operation.SETTLE;
import static dev.headroom.Operation.SET_LIMIT;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

/** The life of one request id: its steps, and how a sensible caller reacts to each answer. */
final class Story {
  private final List<Step> steps;
  private int position;
  private int calls;
  private boolean mustGetVerdict;
  private boolean answered;

  private Story(List<Step> steps) {
    this.steps = steps;
  }

  /** Returns a story that repeats the step until it has a verdict. */
  static Story insistingOn(Step step) {
    Story story = new Story(List.of(step));
    story.mustGetVerdict = true;
    story.answered = true;
    return story;
  }

  static Story random(String id) {
    int kind = below(1000);
    return new Story(kind < 550 ? sale(id) : kind < 940 ? hold(id) : backOffice(id));
  }

  boolean isOver() {
    return position >= steps.size();
  }

  Step step() {
    return steps.get(position);
  }

  boolean isFirstCall() {
    return calls == 0;
  }

  void heard(Told told) {
    calls++;
    if (told.isVerdict()) {
      boolean applied = told.kind() == Told.Kind.APPLIED;
      boolean recorded = step().hasOwnId() || (applied && step().operation() != EXTEND);
      if (recorded && !answered && below(100) < 3) {
        // A client that never saw the answer sends the request again.
        answered = true;
      } else {
        moveTo(applied ? position + 1 : steps.size());
      }
    } else if (told.leavesDoubt()) {
      mustGetVerdict = true;
    } else if (told.kind() == Told.Kind.UNEXPECTED || (!mustGetVerdict && below(2) == 0)) {
      moveTo(steps.size());
    }
  }

  private void moveTo(int next) {
    position = next;
    calls = 0;
    mustGetVerdict = false;
    answered = false;
  }

  private static List<Step> sale(String id) {
    Map<String, Long> cart = cart();
    List<Step> steps = new ArrayList<>();
    if (below(50) == 0) {
      steps.add(new Step(below(2) == 0 ? RELEASE : CANCEL, id, ""));
      steps.add(new Step(DEDUCT, id, Step.linesOf(cart)));
      return steps;
    }
    steps.add(new Step(DEDUCT, id, Step.linesOf(cart)));
    addReturns(steps, id, cart);
    return steps;
  }

  private static List<Step> hold(String id) {
    Map<String, Long> cart = cart();
    List<Step> steps = new ArrayList<>();
    // The short holds expire while their next step is on its way.
    steps.add(new Step(RESERVE, id, Step.linesOf(cart), below(5) == 0 ? 1 + below(200) : 5_000));
    if (below(5) == 0) {
      steps.add(new Step(EXTEND, id, "", 8_000));
    }
    if (below(5) == 0) {
      cart = cart();
      steps.add(new Step(ADJUST, id, Step.linesOf(cart)));
    }
    int ending = below(20);
    if (ending < 13) {
      steps.add(new Step(ending < 9 ? CONFIRM : CONFIRM_OR_RETAKE, id, ""));
      addReturns(steps, id, cart);
    } else if (ending < 17) {
      cart.replaceAll((counter, held) -> ending < 15 ? held - 1 : held + 1);
      steps.add(new Step(ending < 15 ? CONFIRM : SETTLE, id, Step.linesOf(cart)));
    } else if (ending < 19) {
      steps.add(new Step(RELEASE, id, ""));
    }
    return steps;
  }

  private static void addReturns(List<Step> steps, String id, Map<String, Long> cart) {
    if (below(8) == 0) {
      steps.add(new Step(REFUND, id, cart.keySet().iterator().next() + "=1"));
    }
    if (below(8) == 0) {
      steps.add(new Step(CANCEL, id, ""));
    }
  }

  private static List<Step> backOffice(String id) {
    Step restock = new Step(RESTOCK, id, "" + Catalog.SCARCE + below(2) + "=" + (1 + below(8)));
    return switch (below(30)) {
      case 0 -> List.of(new Step(RECOUNT, id, "" + Catalog.SCARCE + below(2) + "=" + below(30)));
      case 1, 2 -> List.of(new Step(SET_LIMIT, id, Catalog.DAILY + "0=" + below(20_000)));
      case 3, 4, 5 -> List.of(restock, new Step(CANCEL, id, ""));
      case 6 -> List.of(new Step(CLEAR_LIMIT, id, Catalog.DAILY + "0=0"));
      default -> List.of(restock);
    };
  }

  private static Map<String, Long> cart() {
    Map<String, Long> cart = new TreeMap<>();
    for (int lines = below(4) == 0 ? 3 : 1; lines > 0; lines--) {
      String counter =
          switch (below(10)) {
            case 0, 1 -> "" + Catalog.SCARCE + below(2);
            case 2 -> Catalog.DAILY + "0";
            // All processes meet on the same new row.
            case 3 -> "" + Catalog.CONTRACT + Instant.now().getEpochSecond() % 100_000;
            default -> "" + Catalog.PLENTY + below(Catalog.PLENTY_ITEMS);
          };
      cart.put(counter, 1L + below(3));
    }
    return cart;
  }

  private static int below(int bound) {
    return ThreadLocalRandom.current().nextInt(bound);
  }
}
