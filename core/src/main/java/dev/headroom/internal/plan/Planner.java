package dev.headroom.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.headroom.RequestConflictException;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.stock.SideRows;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.RequestId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Decides a batch: each command gets the verdict that it would have had alone, in order. */
public final class Planner {
  /** Reading and writing this many takes about as long as a batch should. */
  private static final int MANY_SIDE_ROWS = 50;

  /** Once a batch has run so many changes of history again, further reruns wait for the next. */
  private static final int MANY_CHANGES_RERUN = 20_000;

  private Planner() {}

  /**
   * The stored rows and other inputs that a plan is made from.
   *
   * @param requests the stored requests among those that the commands name
   * @param counters the rows of the commands' footprints
   * @param due the expired holds on those
   * @param postponed commands that are already known to need another try
   * @param outOfTurn commands that may be applied, but not yet rejected for lack of room
   * @param sideRows what an earlier plan for the same rows wanted
   * @param laterWindows what an earlier plan wanted for its shortfalls
   */
  public record Facts(
      Map<RequestId, Request> requests,
      Map<CounterId, CounterRow> counters,
      DueHolds due,
      Map<Command, Decision.Postponed> postponed,
      Set<Command> outOfTurn,
      SideRows.Read sideRows,
      LaterWindows.Read laterWindows) {
    public Facts(
        Map<RequestId, Request> requests,
        Map<CounterId, CounterRow> counters,
        DueHolds due,
        Map<Command, Decision.Postponed> postponed,
        Set<Command> outOfTurn) {
      this(
          requests,
          counters,
          due,
          postponed,
          outOfTurn,
          SideRows.Read.NONE,
          LaterWindows.Read.NONE);
    }
  }

  /** Ends a command with this decision, before it has changed any request or any {@code used}. */
  static final class Stop extends RuntimeException {
    private static final long serialVersionUID = 1L;
    final transient Decision decision;

    Stop(Decision decision) {
      super(null, null, false, false);
      this.decision = decision;
    }
  }

  /**
   * Plans the commands. It changes none of its arguments.
   *
   * @param limits one for each command
   * @param token marks the verdicts as this attempt's
   */
  public static Plan plan(
      List<Command> commands, List<KnownLimits> limits, Facts facts, long now, long token) {
    Books books = new Books(commands, facts, now, token);
    List<Decision> decisions = new ArrayList<>(commands.size());
    List<Command> large = new ArrayList<>(0);
    Set<RequestId> waiting = new HashSet<>();
    for (Command command : commands) {
      Decision decision = facts.postponed.isEmpty() ? null : facts.postponed.get(command);
      if (!waiting.isEmpty() && !Collections.disjoint(waiting, command.ids())) {
        decision = new Decision.Behind();
      } else if (decision == null
          && books.sideRows().changesRerun() > MANY_CHANGES_RERUN
          && command.mayReadHistory(facts.requests)) {
        decision = Decision.TooLarge.FOR_A_SMALL_BATCH;
      } else if (decision == null) {
        books.limits().beginCommand(limits.get(decisions.size()));
        books.journal.begin(command, books);
        int wanted = books.sideRows().wanted().size();
        decision = decide(command, books);
        if (books.sideRows().wanted().size() - wanted > MANY_SIDE_ROWS) {
          large.add(command);
        }
        books.limits().endCommand(decision);
        books.journal.end(command, decision, books);
      }
      if (decision instanceof Decision.Postponed) {
        waiting.addAll(command.ids());
      }
      decisions.add(decision);
    }
    return books.toPlan(decisions, large);
  }

  private static Decision decide(Command command, Books books) {
    try {
      books.expireNamedHolds(command);
      RequestId id = command.id();
      Request earlier = id == null ? null : books.request(id);
      if (earlier == null) {
        return command.op().decide(command, books);
      }
      return earlier.wasUndoneEarly()
          ? arrivedLate(command, earlier, books)
          : command.op().repeat(command, earlier);
    } catch (RequestConflictException | IllegalArgumentException misuse) {
      return new Decision.Misuse(misuse);
    } catch (Stop stop) {
      return stop.decision;
    }
  }

  /** Records the request that an undo overtook, so that its repeats are like any other's. */
  private static Decision arrivedLate(Command command, Request undo, Books books) {
    Verdict verdict = books.rejected(requireNonNull(Lifecycle.undoneBy(undo.state())));
    books.put(command.name(), undo.arrived(command.asked(), verdict, books.now()));
    return new Decision.Decided(verdict, false);
  }
}
