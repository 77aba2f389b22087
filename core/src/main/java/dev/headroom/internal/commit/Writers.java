package dev.headroom.internal.commit;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Plan;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreTransaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the callers' writers of one attempt, and finds the calls whose rows fail or block.
 *
 * <p>Usually one run serves all calls, with no savepoint. If it fails, the next attempt runs the
 * calls in parts, each under a savepoint. A part is made smaller after a failure, and larger once
 * the successes since have taken as long as that failure did. So an exception is found by
 * bisection, and a row that blocks costs one wait.
 */
public final class Writers {
  /**
   * How the writers are run.
   *
   * @param limit the time limit for all calls together
   * @param firstPart how many calls the first part has; 0 to run all at once
   * @param nanos the clock
   */
  public record Terms(Duration limit, int firstPart, LongSupplier nanos) {}

  /** Why a call's rows were not written. */
  public sealed interface Trouble {}

  /**
   * Its writer threw, with no other call in the run.
   *
   * @param certain false if it may have thrown only because its outcome was planned on a stale
   *     cache
   */
  public record Threw(Throwable cause, boolean certain) implements Trouble {}

  /** Its writer waited for a lock or ran out of time, {@code alone} or with other calls. */
  public record Late(Throwable cause, boolean alone) implements Trouble {}

  /** Other calls' locks have used up the time before its turn came. */
  public record Untried() implements Trouble {}

  /** One call among many has at most this share of the limit, so that a few can block within it. */
  private static final int SHARE_OF_ONE = 4;

  /**
   * After a success, a part's time limit is so many times what that run took, and at least {@link
   * #LEAST_NANOS}.
   */
  private static final int TIMES_USUAL = 10;

  private static final long LEAST_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private static final long NANOS_PER_QUICK_CALL = TimeUnit.MILLISECONDS.toNanos(5);

  private final StoreTransaction tx;
  private final List<Command> commands;
  private final Terms terms;
  private final boolean areVerdictsCertain;
  private final List<Handover> written = new ArrayList<>(0);
  private final Map<Command, Trouble> troubles = new HashMap<>(0);
  private @Nullable Plan agreed;
  private long writingNanos;
  private long lastSuccess;
  private int nextPart;
  private boolean isRunning;
  private boolean readCachedOutcome;

  public Writers(StoreTransaction tx, List<Command> commands, Terms terms, Strategy strategy) {
    this.tx = tx;
    this.commands = commands;
    this.terms = terms;
    this.areVerdictsCertain = strategy == Strategy.LOCKED;
  }

  /** For an attempt that leaves its writers to the caller. */
  public static Writers none(StoreTransaction tx) {
    return new Writers(tx, List.of(), new Terms(Duration.ZERO, 0, () -> 0), Strategy.LOCKED);
  }

  boolean areNone() {
    return commands.stream().noneMatch(Command::hasWriter);
  }

  /**
   * Passes the plan's verdicts to the writers, and returns the commands whose rows are not written.
   */
  Set<Command> run(Plan plan) {
    List<Handover> calls = Handover.of(commands, plan);
    boolean inParts = terms.firstPart > 0 && calls.size() > 1;
    long deadline = terms.nanos.getAsLong() + terms.limit.toNanos();
    long lastFailure = terms.firstPart == 1 ? LEAST_NANOS : 0;
    long sinceFailure = 0;
    nextPart = inParts ? terms.firstPart : calls.size();
    for (int next = 0; next < calls.size(); ) {
      List<Handover> part = calls.subList(next, Math.min(calls.size(), next + nextPart));
      long started = terms.nanos.getAsLong();
      if (started - deadline > 0 && inParts) {
        boolean areQuick =
            !written.isEmpty() && writingNanos / written.size() < NANOS_PER_QUICK_CALL;
        Trouble late =
            areQuick
                ? new Untried()
                : new Late(
                    new TimeoutException(
                        "The writers took more than " + terms.limit.toMillis() + " ms"),
                    false);
        calls.subList(next, calls.size()).forEach(call -> troubles.put(call.command, late));
        break;
      }
      Trouble trouble = runPart(part, inParts);
      long took = terms.nanos.getAsLong() - started;
      if (trouble == null) {
        written.addAll(part);
        next += part.size();
        writingNanos += took;
        lastSuccess = took;
        sinceFailure += took;
        if (sinceFailure >= lastFailure) {
          nextPart = Math.min(calls.size(), 2 * nextPart);
          sinceFailure = 0;
        }
        continue;
      }
      lastFailure = took;
      sinceFailure = 0;
      nextPart = trouble instanceof Late ? 1 : (part.size() + 1) / 2;
      if (part.size() == 1) {
        troubles.put(calls.get(next++).command, trouble);
      }
      if (!inParts) {
        throw new Redo(Ending.WRITER_TROUBLE);
      }
    }
    agreed = plan;
    return troubles.keySet();
  }

  private @Nullable Trouble runPart(List<Handover> part, boolean inParts) {
    Duration limit = inParts ? limitOfPart(part.size()) : terms.limit;
    isRunning = true;
    Trouble trouble = null;
    try {
      Handover.run(tx, part, limit, inParts);
    } catch (Handover.Failed e) {
      boolean read = part.stream().anyMatch(Handover::wasRead);
      readCachedOutcome |= read && !areVerdictsCertain;
      trouble =
          new Threw(
              requireNonNullElse(e.getCause(), e),
              areVerdictsCertain || (!read && part.stream().allMatch(Handover::isApplied)));
    } catch (StoreException e) {
      if (e.kind() != StoreException.Kind.LOCKED) {
        throw e;
      }
      trouble = new Late(requireNonNullElse(e.getCause(), e), true);
    }
    isRunning = false;
    return trouble;
  }

  private Duration limitOfPart(int calls) {
    long most = terms.limit.toNanos() / (calls == 1 ? SHARE_OF_ONE : 1);
    return Duration.ofNanos(
        lastSuccess == 0 ? most : Math.min(most, Math.max(LEAST_NANOS, TIMES_USUAL * lastSuccess)));
  }

  /** Throws unless the rows that were written are right for this plan too. */
  @SuppressWarnings("ReferenceEquality") // A plan that holds is kept.
  void confirm(Plan plan) {
    if (plan != agreed) {
      List<Handover> truth = Handover.of(commands, plan);
      boolean agrees = truth.size() == written.size();
      for (int i = 0; agrees && i < truth.size(); i++) {
        agrees = written.get(i).become(truth.get(i));
      }
      if (!agrees) {
        readCachedOutcome |= !areVerdictsCertain && written.stream().anyMatch(Handover::wasRead);
        throw new Redo(Ending.VERDICTS_CHANGED);
      }
      agreed = plan;
    }
  }

  /**
   * What became of the writers.
   *
   * @param troubles the calls whose rows were not written
   * @param written the calls whose rows were, whether or not they are committed
   * @param nanos how long that took
   * @param nextPart how many calls a part should have, if the next attempt runs them in parts
   * @param readCachedOutcome whether a writer has read an outcome that was planned on the cache,
   *     and has then failed or written in vain
   * @param wereRunning whether the attempt ended within a writer
   */
  public record Report(
      Map<Command, Trouble> troubles,
      List<Command> written,
      long nanos,
      int nextPart,
      boolean readCachedOutcome,
      boolean wereRunning) {
    public static final Report NONE = new Report(Map.of(), List.of(), 0, 0, false, false);
  }

  public Report report() {
    return new Report(
        troubles,
        written.stream().map(call -> call.command).toList(),
        writingNanos,
        nextPart,
        readCachedOutcome,
        isRunning);
  }
}
