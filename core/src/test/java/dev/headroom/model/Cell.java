package dev.headroom.model;

import dev.headroom.Counter;
import dev.headroom.Window;
import dev.headroom.internal.Micros;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** A counter in one window, which its end identifies. */
public record Cell(Counter counter, Optional<Instant> resetsAt) {
  public static Cell of(Counter counter, Instant at) {
    if (counter.window().isPresent()
        || counter.windowUnit().equals(Optional.of(Window.Unit.ROLLING))) {
      return new Cell(counter, counter.window().map(Window.Span::end));
    }
    return new Cell(
        counter, counter.windowUnit().map(unit -> end(new Window(unit, Definitions.ZONE), at)));
  }

  /** Returns an instant within the window or, without one, a time to come, which reads as now. */
  public Instant within() {
    return resetsAt.map(end -> end.minusSeconds(1)).orElse(Micros.LATEST);
  }

  private static Instant end(Window window, Instant at) {
    LocalDate today = LocalDate.ofInstant(at, window.zone());
    return switch (window.unit()) {
      case MINUTE -> at.truncatedTo(ChronoUnit.MINUTES).plusSeconds(60);
      case DAY -> today.plusDays(1).atStartOfDay(window.zone()).toInstant();
      case MONTH -> today.withDayOfMonth(1).plusMonths(1).atStartOfDay(window.zone()).toInstant();
      default -> throw new IllegalArgumentException("The workload has no " + window);
    };
  }
}
