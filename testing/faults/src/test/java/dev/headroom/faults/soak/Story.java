package dev.headroom.faults.soak;

import static dev.headroom.Operation.EXTEND;

import dev.headroom.Operation;
import java.time.Instant;
import java.util.List;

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

  static Story random(String id, Instant now) {
    return new Story(Plots.random(id, now));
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
    if (step().operation() == Operation.CONSUME && (told.isVerdict() || told.leavesDoubt())) {
      // A repeat would be another consume.
      moveTo(steps.size());
    } else if (told.isVerdict()) {
      boolean applied = told.kind() == Told.Kind.APPLIED;
      boolean recorded = step().hasOwnId() || (applied && step().operation() != EXTEND);
      if (recorded && !answered && Plots.below(100) < 3) {
        // A client that never saw the answer sends the request again.
        answered = true;
      } else {
        moveTo(applied ? position + 1 : steps.size());
      }
    } else if (told.leavesDoubt()) {
      mustGetVerdict = true;
    } else if (told.kind() == Told.Kind.UNEXPECTED || (!mustGetVerdict && Plots.below(2) == 0)) {
      moveTo(steps.size());
    }
  }

  private void moveTo(int next) {
    position = next;
    calls = 0;
    mustGetVerdict = false;
    answered = false;
  }
}
