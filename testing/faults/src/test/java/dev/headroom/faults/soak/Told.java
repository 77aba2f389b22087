package dev.headroom.faults.soak;

import static java.util.stream.Collectors.joining;

import dev.headroom.Counter;
import dev.headroom.HistoryEntry;
import dev.headroom.Movement;
import dev.headroom.NotAppliedException;
import dev.headroom.Outcome;
import dev.headroom.OutcomeUnknownException;
import java.time.Instant;
import java.util.stream.Stream;

/**
 * What a caller learnt from one call.
 *
 * @param detail the movements, the reason for a rejection, or an unexpected exception
 * @param expiresAt a hold's deadline in milliseconds since 1970, or 0
 */
record Told(Kind kind, boolean replayed, long expiresAt, String detail) {
  static final Told NOT_APPLIED = new Told(Kind.NOT_APPLIED, false, 0, "");
  static final Told ROLLED_BACK = new Told(Kind.ROLLED_BACK, false, 0, "");
  static final Told UNKNOWN = new Told(Kind.UNKNOWN, false, 0, "");
  static final Told KILLED = new Told(Kind.KILLED, false, 0, "");

  enum Kind {
    APPLIED,
    REJECTED,
    NOT_APPLIED,
    /** The caller's transaction ended without a commit. */
    ROLLED_BACK,
    UNKNOWN,
    /** The process died before the answer. */
    KILLED,
    UNEXPECTED
  }

  static Told of(Outcome outcome) {
    if (outcome instanceof Outcome.Rejected no) {
      return new Told(Kind.REJECTED, no.replayed(), 0, no.reason().name());
    }
    Outcome.Applied applied = outcome.orThrow();
    return new Told(
        Kind.APPLIED,
        applied.replayed(),
        applied.expiresAt().map(Instant::toEpochMilli).orElse(0L),
        applied.movements().stream().map(Told::movement).sorted().collect(joining(",")));
  }

  static Told of(Throwable failure) {
    if (failure instanceof NotAppliedException) {
      return NOT_APPLIED;
    }
    return failure instanceof OutcomeUnknownException
        ? UNKNOWN
        : new Told(Kind.UNEXPECTED, false, 0, failure.toString().replaceAll("\\s+", " "));
  }

  static String movement(Movement m) {
    return m.counter().key()
        + ":"
        + m.usedChange()
        + ":"
        + m.limitChange()
        + ":"
        + m.balance().used()
        + "/"
        + m.balance().limit();
  }

  static String movement(Counter counter, HistoryEntry entry) {
    return movement(
        new Movement(counter, entry.usedChange(), entry.limitChange(), entry.balance()));
  }

  /** Returns what its movements took of one family of counters. */
  long usedChangeOf(char family) {
    return Stream.of(detail.split(",", -1))
        .filter(movement -> movement.startsWith("" + family))
        .mapToLong(movement -> Long.parseLong(movement.split(":", -1)[1]))
        .sum();
  }

  boolean isVerdict() {
    return kind == Kind.APPLIED || kind == Kind.REJECTED;
  }

  boolean leavesDoubt() {
    return kind == Kind.UNKNOWN || kind == Kind.KILLED;
  }
}
