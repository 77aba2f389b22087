package dev.headroom.jdbi.internal.dialect;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A server's version number. */
record Version(int major, int minor, int patch) {
  private static final Pattern NUMBER = Pattern.compile("(\\d+)(?:\\.(\\d+))?(?:\\.(\\d+))?");

  static Version parse(String text) {
    Matcher number = NUMBER.matcher(text);
    return number.find()
        ? new Version(part(number, 1), part(number, 2), part(number, 3))
        : new Version(0, 0, 0);
  }

  private static int part(Matcher number, int group) {
    return number.group(group) == null ? 0 : Integer.parseInt(number.group(group));
  }

  boolean atLeast(int... other) {
    return Arrays.compare(new int[] {major, minor, patch}, other) >= 0;
  }
}
