package dev.headroom.model.stock;

import java.util.List;

/**
 * The makings of one call. The {@link Clerk} fits them to what has happened so far, so that any
 * list of steps can run, and a failing one shrinks well.
 *
 * @param lines one or two, of different targets
 * @param pick which of the earlier requests or counts it is about, the newest being 0
 * @param number a small choice: hours to a deadline, a floor, or the error of a count
 * @param careless whether its lots and amounts stay as they are, though they may not exist
 */
record Step(Action action, List<Amount> lines, int pick, int number, boolean careless, Way way) {
  /** Who makes the call. */
  enum Way {
    OWN,
    OTHER_NODE,
    JOINED
  }

  Step doing(Action other) {
    return doing(other, lines, number);
  }

  Step doing(Action other, List<Amount> otherLines, int otherNumber) {
    return new Step(other, otherLines, 0, otherNumber, careless, way);
  }
}
