package dev.headroom.internal.plan;

import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.Write;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Verdict;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An operation: the arguments of one write, with all that the engine knows of its kind. Most are a
 * {@link NewRequest} or a {@link Step}.
 */
public interface Op {
  /** An operation that users can call. */
  interface OfUser extends Op, Write {
    /** Checks the arguments, and says which ids and counters they name. */
    Command check(Arguments in);
  }

  Operation operation();

  /** Decides a command that repeats no recorded id, and records it in the books. */
  Decision decide(Command command, Books books);

  /**
   * Returns whether all that it can do is to raise {@code used} on its own lines, under the rule.
   */
  default boolean onlyTakes() {
    return false;
  }

  /** Returns whether it needs the current limits of its own lines. */
  default boolean usesOwnLimits() {
    return onlyTakes();
  }

  /**
   * Returns whether it needs {@link Holds#openToSpare} of its own lines, and so cannot be planned
   * from the cache.
   */
  default boolean readsOpenHolds() {
    return false;
  }

  /** Returns whether it may need its items' history, which is best read before they are locked. */
  default boolean mayReadHistory(@Nullable Request target) {
    return false;
  }

  /** Returns whether it corrects its counter's row, and so must come before all that is due. */
  default boolean comesBeforeExpiry() {
    return false;
  }

  /** Returns what a repeat must match besides the lines. */
  default List<String> terms(Command command) {
    return command.draws().isEmpty()
        ? List.of()
        : command.draws().stream().flatMap(PlacedDraw::terms).toList();
  }

  /**
   * Decides a command whose own id is in use: a replay if it asks the same, and otherwise a
   * conflict.
   */
  default Decision.Decided repeat(Command command, Request earlier) {
    if (earlier.operation() != operation()) {
      throw command.conflict("for " + earlier.operation() + ", not " + operation());
    }
    if (!Objects.equals(earlier.call().original(), command.original())) {
      throw command.conflict("for the request '" + earlier.call().original() + "'");
    }
    requireSameLines(command, earlier);
    Reason undone = Lifecycle.undoneBy(earlier.state());
    Verdict first = earlier.verdict();
    return new Decision.Decided(
        undone == null ? first : Verdict.rejected(undone, first.token()), true);
  }

  private void requireSameLines(Command command, Request earlier) {
    // A repeat may come after midnight, unless the first call named its window.
    List<Charge> unnamed = earlier.asked().stream().filter(line -> !line.named()).toList();
    if (!earlier
        .call()
        .erased()
        .match(earlier.asked(), Compensation.inWindowsOf(command, unnamed))) {
      throw command.conflict("with other lines");
    }
    if (!earlier.call().hasTerms(command.tenant(), terms(command))) {
      throw command.conflict("with other draws, routes or deadlines");
    }
  }
}
