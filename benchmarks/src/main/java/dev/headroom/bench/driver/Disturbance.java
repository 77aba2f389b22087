package dev.headroom.bench.driver;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What competed with the contenders for the processors over some time.
 *
 * @param nanos the time
 * @param compilingMillis how long the JIT compiler worked
 * @param ticks the time of all processors, in the kernel's unit; 0 where that cannot be read
 * @param stolenTicks the part of it that the hypervisor gave to other machines
 */
public record Disturbance(long nanos, long compilingMillis, long ticks, long stolenTicks) {
  /** A figure from a time with more steal than this says more about the host than the code. */
  public static final double MAX_STEAL = 0.05;

  static final Disturbance NONE = new Disturbance(0, 0, 0, 0);

  private static final Path STAT = Path.of("/proc/stat");

  /** The columns of {@code /proc/stat} up to and with steal. Later ones are counted in these. */
  private static final int COLUMNS = 8;

  static Disturbance soFar() throws IOException {
    long[] ticks = new long[COLUMNS];
    if (Files.exists(STAT)) {
      String allProcessors = Files.readAllLines(STAT).get(0);
      ticks =
          Stream.of(allProcessors.split(" +"))
              .skip(1)
              .limit(COLUMNS)
              .mapToLong(Long::parseLong)
              .toArray();
    }
    return new Disturbance(
        System.nanoTime(),
        ManagementFactory.getCompilationMXBean().getTotalCompilationTime(),
        LongStream.of(ticks).sum(),
        ticks[COLUMNS - 1]);
  }

  Disturbance since(Disturbance start) {
    return new Disturbance(
        nanos - start.nanos,
        compilingMillis - start.compilingMillis,
        ticks - start.ticks,
        stolenTicks - start.stolenTicks);
  }

  Disturbance plus(Disturbance other) {
    return new Disturbance(
        nanos + other.nanos,
        compilingMillis + other.compilingMillis,
        ticks + other.ticks,
        stolenTicks + other.stolenTicks);
  }

  public double compilerShare() {
    return compilingMillis * 1e6 / Math.max(1, nanos);
  }

  public double stealShare() {
    return stolenTicks / (double) Math.max(1, ticks);
  }
}
