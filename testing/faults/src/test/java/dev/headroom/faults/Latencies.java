package dev.headroom.faults;

import java.util.List;

/** The percentiles of some calls, in milliseconds. */
public record Latencies(long p50, long p99, long max) {
  /** What the p99 of calls must stay under, whatever becomes of unrelated ones. */
  public static final long BOUND = 250;

  public static Latencies of(List<Answer> answers) {
    List<Long> millis = answers.stream().map(a -> a.latency().toMillis()).sorted().toList();
    return new Latencies(
        millis.get(millis.size() / 2),
        millis.get(millis.size() * 99 / 100),
        millis.get(millis.size() - 1));
  }
}
