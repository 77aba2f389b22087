package dev.headroom.bench.driver;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An entry that has been opened, with its rounds so far. */
final class Runner {
  final Row row;
  private @Nullable Turn turn;

  /** One turn's figures, and what disturbed them. */
  record Taken(Sample sample, Disturbance disturbance) {}

  Runner(Entry entry) {
    row = new Row(entry.group(), entry.name(), new ArrayList<>());
    try {
      turn = entry.opener().call();
    } catch (Exception | LinkageError e) {
      leaveOrFail(e);
    }
  }

  boolean hasLeft() {
    return turn == null;
  }

  /** Returns nothing once it has left the comparison. */
  Optional<Taken> take(Duration length) {
    try {
      if (turn != null) {
        Disturbance start = Disturbance.soFar();
        Sample sample = turn.take(length);
        return Optional.of(new Taken(sample, Disturbance.soFar().since(start)));
      }
    } catch (Exception | LinkageError e) {
      leaveOrFail(e);
    }
    return Optional.empty();
  }

  /** A baseline leaves the cases that call what it does not have yet. */
  private void leaveOrFail(Throwable failure) {
    boolean lacksApi =
        Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
            .anyMatch(LinkageError.class::isInstance);
    if (!row.isBaseline() || !lacksApi) {
      throw new IllegalStateException(row.label() + " failed", failure);
    }
    turn = null;
  }
}
