package dev.headroom.internal.model;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.Window;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Converts a calendar window to and from its two stored texts. The kind is a part of the counter's
 * id. The other text has the zone and any start, as in {@code Asia/Seoul T04:00 D31}.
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

  /** Returns its unit with any multiple and anchor, as in {@code day*14@2027-01-04}. */
  public static String kindOf(Window window) {
    String kind = window.unit().name().toLowerCase(Locale.ROOT);
    return window.multiple() == 1 && window.anchor().isEmpty()
        ? kind
        : kind + "*" + window.multiple() + window.anchor().map(date -> "@" + date).orElse("");
  }

  /** Returns the average length of its periods. */
  public static Duration usualLength(Window window) {
    ChronoUnit unit =
        switch (window.unit()) {
          case MINUTE -> ChronoUnit.MINUTES;
          case HOUR -> ChronoUnit.HOURS;
          case DAY -> ChronoUnit.DAYS;
          case WEEK -> ChronoUnit.WEEKS;
          case MONTH -> ChronoUnit.MONTHS;
          case YEAR -> ChronoUnit.YEARS;
          case ROLLING -> throw new IllegalArgumentException("Not of a calendar: " + window);
        };
    return Duration.ofSeconds(unit.getDuration().toSeconds() * window.multiple());
  }

  /** Returns the window of this kind and text. One whose text is not known is in UTC. */
  public static Window windowOf(String kind, @Nullable String text) {
    String[] parts = requireNonNullElse(text, "Z").split(" ", -1);
    String[] kinds = kind.replace('@', '*').split("\\*", -1);
    Window window =
        new Window(Window.Unit.valueOf(kinds[0].toUpperCase(Locale.ROOT)), ZoneId.of(parts[0]));
    if (kinds.length > 1) {
      int multiple = Integer.parseInt(kinds[1]);
      window =
          kinds.length > 2
              ? window.times(multiple, LocalDate.parse(kinds[2]))
              : window.times(multiple);
    }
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
