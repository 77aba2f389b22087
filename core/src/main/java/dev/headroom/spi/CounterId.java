package dev.headroom.spi;

import dev.headroom.Counter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One counter in one window, spelled as a path of up to 560 characters and 1,560 bytes: {@code
 * stock/NAME/KEY}, {@code limit/NAME/KEY}, or {@code UNIT/NAME/KEY/WINDOW} as in {@code
 * day/spend/m-1/2030-05-15}. A rolling limit has {@code rolling/NAME/KEY/LENGTH}. Within a name or
 * a key, a slash is written as U+2215 and a NUL as U+2400. U+241B and those two are written as
 * U+241B and then 0, 1 or 2.
 */
public final class CounterId extends RowId {
  private static final String STOCK = "stock";
  private static final String LIMIT = "limit";
  private static final String ROLLING = "rolling";

  private final @Nullable String zone;

  /** Wraps a stored path. The zone that placed its window, if known, is no part of its identity. */
  public CounterId(String tenant, String text, @Nullable String zone) {
    super(tenant, text);
    this.zone = zone;
  }

  /** Returns the id of a counter or, if it has windows, the part that all of them share. */
  public static CounterId seriesOf(String tenant, Counter counter) {
    String kind =
        counter.isStock()
            ? STOCK
            : counter.windowUnit().map(unit -> unit.name().toLowerCase(Locale.ROOT)).orElse(LIMIT);
    return seriesOf(tenant, kind, counter.name(), counter.key());
  }

  /** As {@link #seriesOf(String, Counter)}, from its {@link #kind}, name and key. */
  public static CounterId seriesOf(String tenant, String kind, String name, String key) {
    return new CounterId(tenant, kind + "/" + escaped(name) + "/" + escaped(key), null);
  }

  /** Returns the id of one {@link #window} of this series. */
  public CounterId inWindow(String window, @Nullable String zone) {
    return new CounterId(tenant(), text() + "/" + window, zone);
  }

  /**
   * MySQL counts a text key in characters, so no escape may add more of them than its text has
   * bytes.
   */
  private static String escaped(String text) {
    return text.replace("␛", "␛0")
        .replace("∕", "␛1")
        .replace("␀", "␛2")
        .replace('/', '∕')
        .replace('\0', '␀');
  }

  /** Returns this id without its window. */
  public CounterId series() {
    int afterKey = hasWindows() ? startOf(3) : -1;
    return afterKey < 0 ? this : new CounterId(tenant(), text().substring(0, afterKey - 1), zone);
  }

  /**
   * Returns the zone that placed its window, followed by the start of that window if one is set.
   */
  public @Nullable String zone() {
    return zone;
  }

  /** Returns whether it is an item of stock. */
  public boolean isStock() {
    return text().startsWith(STOCK);
  }

  /** Returns whether it is a limit with a rolling window. */
  public boolean isRolling() {
    return text().startsWith(ROLLING);
  }

  /** Returns whether it has a row for each period of a calendar. */
  public boolean hasWindows() {
    return !isStock() && !text().startsWith(LIMIT) && !isRolling();
  }

  /** Returns {@code stock}, {@code limit}, or a window's unit in lower case. */
  public String kind() {
    return part(0);
  }

  /** Returns the name of its stock or limit, unescaped. */
  public String name() {
    return part(1);
  }

  /** Returns its key, unescaped. */
  public String key() {
    return part(2);
  }

  /**
   * Returns the window's first local date, the first instant of a minute or an hour, or a rolling
   * length.
   */
  public String window() {
    return part(3);
  }

  private String part(int number) {
    int next = startOf(number + 1);
    String part = text().substring(startOf(number), next < 0 ? text().length() : next - 1);
    return part.replace('∕', '/')
        .replace('␀', '\0')
        .replace("␛2", "␀")
        .replace("␛1", "∕")
        .replace("␛0", "␛");
  }

  /** Returns -1 if there is no such part. */
  private int startOf(int part) {
    int start = 0;
    for (int i = 0; i < part; i++) {
      start = text().indexOf('/', start) + 1;
      if (start == 0) {
        return -1;
      }
    }
    return start;
  }
}
