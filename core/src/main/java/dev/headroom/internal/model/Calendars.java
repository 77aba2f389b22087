package dev.headroom.internal.model;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.Window;
import dev.headroom.spi.CounterId;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.ZoneId;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A calendar window as the text that is stored beside a counter: its zone and, where they are set,
 * its start, as in {@code Asia/Seoul T04:00 D31}.
 */
public final class Calendars {
  private Calendars() {}

  public static String textOf(Window window) {
    String text = window.zone().getId();
    if (!window.startTime().equals(LocalTime.MIDNIGHT)) {
      text += " T" + window.startTime();
    }
    if (window.startMonth().isPresent()) {
      text += " M" + window.startMonth().get().getValue();
    }
    return window.startDay().isPresent() ? text + " D" + window.startDay().getAsInt() : text;
  }

  /** Returns the window that placed the counter. One whose text is not known is in UTC. */
  static Window windowOf(CounterId counter, @Nullable String text) {
    String[] parts = requireNonNullElse(text, "Z").split(" ", -1);
    Window window =
        new Window(
            Window.Unit.valueOf(counter.kind().toUpperCase(Locale.ROOT)), ZoneId.of(parts[0]));
    int month = 1;
    for (int i = 1; i < parts.length; i++) {
      String value = parts[i].substring(1);
      switch (parts[i].charAt(0)) {
        case 'T' -> window = window.startingAt(LocalTime.parse(value));
        case 'M' -> month = Integer.parseInt(value);
        default -> window = startingOn(window, month, Integer.parseInt(value));
      }
    }
    return window;
  }

  private static Window startingOn(Window window, int month, int day) {
    return switch (window.unit()) {
      case WEEK -> window.startingOn(DayOfWeek.of(day));
      case YEAR -> window.startingOn(MonthDay.of(month, day));
      default -> window.startingOn(day);
    };
  }
}
