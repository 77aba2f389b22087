package dev.headroom.internal.schedule;

import static java.util.Objects.requireNonNull;

import dev.headroom.internal.Backoff;
import dev.headroom.internal.commit.Ending;
import dev.headroom.internal.commit.Writers;
import dev.headroom.internal.plan.Decision;
import java.time.Duration;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a call that is left without a verdict does differently next time, or that it fails.
 */
final class Retries {
  private static final Duration DEADLOCK_PAUSE = Duration.ofMillis(32);
  private static final Duration CONNECTION_PAUSE = Duration.ofMillis(250);

  /** What is to happen to a call. */
  sealed interface Next {}

  /** It returns to the front of the queue. */
  record Again() implements Next {}

  record SetAside(Decision.Postponed why) implements Next {}

  record Fail(String what, @Nullable Throwable cause) implements Next {}

  private final WriterStatistics writers;
  private final RandomGenerator random;

  Retries(WriterStatistics writers, RandomGenerator random) {
    this.writers = writers;
    this.random = random;
  }

  Next after(Ticket ticket, Batch batch, Result result, long now) {
    Call call = ticket.call;
    call.lacksConnection = result.ending() == Ending.NO_CONNECTION;
    Writers.Trouble trouble = result.writers().troubles().get(call.command);
    call.writerIsAtFault = trouble != null;
    if (result.ending() == Ending.ENDED_BY_WRITER) {
      call.writerIsAtFault = call.command.hasWriter();
      return new Fail("The writer failed", result.why());
    }
    if (trouble instanceof Writers.Threw threw) {
      call.needsLock = true;
      return threw.certain() ? new Fail("The writer failed", threw.cause()) : new Again();
    }
    if (trouble instanceof Writers.Untried) {
      call.writerIsAtFault = false;
      call.writerLevel = Math.max(1, batch.level);
      call.firstPart = 1;
      return new SetAside(new Decision.Unwritten());
    }
    if (trouble instanceof Writers.Late late) {
      call.notCommitted(late.cause());
      call.writerLevel = writers.above(batch.level);
      call.firstPart = 0;
      call.maxBatchCalls = late.alone() ? 1 : call.maxBatchCalls;
      return new SetAside(new Decision.Unwritten());
    }
    Decision.Postponed why = result.postponed().get(call);
    if (why != null) {
      return new SetAside(why);
    }
    call.failures += result.ending().cause == null ? 0 : 1;
    call.needsLock |= result.writers().readCachedOutcome();
    switch (result.ending()) {
      case COMMITTED, OVERTAKEN, CALL_ENDED, ENDED_BY_WRITER -> {}
      case CACHE_MISS -> call.missedCache = true;
      case VERDICTS_CHANGED -> call.needsLock = true;
      case HOLDS_CHANGED -> call.checksHolds = true;
      case WRITER_TROUBLE -> call.firstPart = result.writers().nextPart();
      case LOCKED -> call.lockWaits += result.postponed().isEmpty() ? 1 : 0;
      case DEADLOCK -> pause(ticket, DEADLOCK_PAUSE, now);
      case UNKNOWN_COMMIT -> pause(ticket, CONNECTION_PAUSE, now);
      case NO_CONNECTION -> {
        // The second time it is no accident: a row may be larger than the server takes.
        if (result.writers().wereRunning() && call.lostConnectionInWriter) {
          call.lacksConnection = false;
          call.writerIsAtFault = batch.calls.size() == 1;
          return bisect(call, batch, "The writer failed", requireNonNull(result.why()).getCause());
        }
        call.lostConnectionInWriter = result.writers().wereRunning();
        pause(ticket, CONNECTION_PAUSE, now);
      }
      case FAILED -> {
        return bisect(call, batch, "The request failed", result.why());
      }
    }
    return new Again();
  }

  /** Fails a call that is alone, or has the batch run again in halves. */
  private static Next bisect(Call call, Batch batch, String what, @Nullable Throwable cause) {
    call.maxBatchCalls = (batch.calls.size() + 1) / 2;
    return batch.calls.size() > 1 ? new Again() : new Fail(what, cause);
  }

  private void pause(Ticket ticket, Duration longest, long now) {
    ticket.tenant.backsOff = true;
    ticket.tenant.notBefore = now + Backoff.nanos(ticket.call.failures - 1, longest, random);
  }
}
