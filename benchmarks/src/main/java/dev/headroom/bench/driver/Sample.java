package dev.headroom.bench.driver;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** What one turn measured. The first metric is the main one. */
public final class Sample {
  private final Map<Metric, Double> values = new LinkedHashMap<>();
  private long calls;

  @CanIgnoreReturnValue
  public Sample put(Metric metric, double value) {
    values.put(metric, value);
    return this;
  }

  public Map<Metric, Double> values() {
    return Collections.unmodifiableMap(values);
  }

  public double get(Metric metric) {
    return requireNonNull(values.get(metric), metric.label());
  }

  /** Adds calls that count towards the warm-up. */
  public void calls(long made) {
    calls += made;
  }

  long calls() {
    return calls;
  }
}
