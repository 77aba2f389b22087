package dev.headroom.internal.engine;

import dev.headroom.Outcome;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Decision;

/** Lets tests in other packages see a decision as its caller would. */
public final class Answers {
  private Answers() {}

  public static Outcome outcomeOf(Decision decision, Command command) {
    return Outcomes.of(decision, command);
  }
}
