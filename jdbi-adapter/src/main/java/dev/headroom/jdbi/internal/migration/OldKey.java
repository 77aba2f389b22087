package dev.headroom.jdbi.internal.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.internal.Micros;
import dev.headroom.spi.CounterId;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;

/**
 * A counter's key in format 1: a kind byte, the name and the key with a length byte each, and a
 * window's number. That is an epoch second for minutes and hours, and otherwise an epoch day.
 */
record OldKey(int kind, String name, String key, long window) {
  private static final int FIRST_KIND = 0xF5;
  private static final int FIRST_WINDOWED = 2;

  /** Also for a line that refers to an earlier request, and so names only a series. */
  private static final long NO_WINDOW = Long.MIN_VALUE;

  private static final List<String> KINDS =
      List.of("stock", "limit", "minute", "hour", "day", "week", "month", "year");
  private static final List<ChronoUnit> UNITS =
      List.of(
          ChronoUnit.MINUTES,
          ChronoUnit.HOURS,
          ChronoUnit.DAYS,
          ChronoUnit.WEEKS,
          ChronoUnit.MONTHS,
          ChronoUnit.YEARS);

  /** No kind byte can begin UTF-8 text, and so no request's id. */
  static boolean begins(byte[] ledgerKey) {
    return ledgerKey.length > 0 && Byte.toUnsignedInt(ledgerKey[0]) >= FIRST_KIND;
  }

  static OldKey of(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    int kind = Byte.toUnsignedInt(in.get()) - FIRST_KIND;
    OldKey key =
        new OldKey(
            kind,
            text(in),
            text(in),
            kind >= FIRST_WINDOWED && in.hasRemaining() ? in.getLong() : NO_WINDOW);
    if (kind < 0 || kind >= KINDS.size() || in.hasRemaining()) {
      throw new IllegalStateException("Not a counter's key");
    }
    return key;
  }

  /** Returns whether format 1 had counters of this kind. */
  static boolean couldExist(CounterId series) {
    return KINDS.contains(series.fullKind());
  }

  /** Returns how the key of each window of the series begins. */
  static byte[] bytesOf(CounterId series) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(FIRST_KIND + KINDS.indexOf(series.kind()));
    for (String part : List.of(series.name(), series.key())) {
      out.write(part.getBytes(UTF_8).length);
      out.writeBytes(part.getBytes(UTF_8));
    }
    return out.toByteArray();
  }

  private static String text(ByteBuffer in) {
    byte[] text = new byte[Byte.toUnsignedInt(in.get())];
    in.get(text);
    String decoded = new String(text, UTF_8);
    // Two damaged keys must not become one.
    if (!Arrays.equals(decoded.getBytes(UTF_8), text)) {
      throw new IllegalStateException("Not UTF-8");
    }
    return decoded;
  }

  boolean hasWindows() {
    return window != NO_WINDOW;
  }

  CounterId id(String tenant, long resetsAt) {
    CounterId series = CounterId.seriesOf(tenant, KINDS.get(kind), name, key);
    if (!hasWindows()) {
      return series;
    }
    String label =
        unit().isDateBased()
            ? LocalDate.ofEpochDay(window).toString()
            : Instant.ofEpochSecond(window).toString();
    return series.inWindow(label, offset(resetsAt).getId());
  }

  long startsAt(long resetsAt) {
    if (!hasWindows()) {
      return Micros.NEVER;
    }
    return Micros.of(
        unit().isDateBased()
            ? LocalDate.ofEpochDay(window).atStartOfDay().toInstant(offset(resetsAt))
            : Instant.ofEpochSecond(window));
  }

  /** Format 1 kept no zone. Where the window's end implies none, it is UTC. */
  private ZoneOffset offset(long resetsAt) {
    if (!unit().isDateBased()) {
      return ZoneOffset.ofTotalSeconds(
          (int) Math.floorMod(-window, unit().getDuration().toSeconds()));
    }
    long localEnd =
        LocalDate.ofEpochDay(window).plus(1, unit()).atStartOfDay().toEpochSecond(ZoneOffset.UTC);
    long seconds = localEnd - Math.floorDiv(resetsAt, 1_000_000);
    return Math.abs(seconds) <= ZoneOffset.MAX.getTotalSeconds()
        ? ZoneOffset.ofTotalSeconds((int) seconds)
        : ZoneOffset.UTC;
  }

  private ChronoUnit unit() {
    return UNITS.get(kind - FIRST_WINDOWED);
  }
}
