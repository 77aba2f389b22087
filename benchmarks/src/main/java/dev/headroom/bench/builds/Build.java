package dev.headroom.bench.builds;

import dev.headroom.bench.driver.Row;

/**
 * Headroom as one commit builds it. Today's code is loaded just as the baseline is, so that neither
 * has the shorter path.
 *
 * @param classPath holds Headroom, its libraries and the benchmarks
 */
public record Build(boolean isBaseline, String classPath, Subject subject) {
  private static final String OWN_CLASS_PATH = System.getProperty("java.class.path");

  public static Build today() {
    return load(false, OWN_CLASS_PATH);
  }

  public static Build baseline(String classPath) {
    return load(true, classPath);
  }

  private static Build load(boolean isBaseline, String classPath) {
    return new Build(isBaseline, classPath, BuildLoader.subjectOn(classPath));
  }

  /** Returns how the tables name this build's contender. */
  public String name(String contender) {
    return isBaseline ? contender + Row.BASELINE : contender;
  }
}
