package dev.headroom.bench.driver;

import java.util.List;
import java.util.Set;

/** The rounds of one contender in one case. */
public record Row(String group, String name, List<Sample> rounds) {
  /** What ends the name of a contender that runs the baseline's code. */
  public static final String BASELINE = "@baseline";

  /** Returns a contender's name, whichever build it runs. */
  public static String contender(String name) {
    return name.replace(BASELINE, "");
  }

  public static String label(String group, String name) {
    return group.isEmpty() ? name : group + ": " + name;
  }

  public String label() {
    return label(group, name);
  }

  public boolean isHeadroom() {
    return name.startsWith("headroom");
  }

  public boolean isBaseline() {
    return name.endsWith(BASELINE);
  }

  public Set<Metric> metrics() {
    return rounds.get(0).values().keySet();
  }

  public Metric main() {
    return metrics().iterator().next();
  }

  public double median() {
    return median(main());
  }

  public double median(Metric metric) {
    double[] values = sorted(metric);
    return (values[(values.length - 1) / 2] + values[values.length / 2]) / 2;
  }

  public double min(Metric metric) {
    return sorted(metric)[0];
  }

  public double max(Metric metric) {
    return sorted(metric)[rounds.size() - 1];
  }

  private double[] sorted(Metric metric) {
    return rounds.stream().mapToDouble(sample -> sample.get(metric)).sorted().toArray();
  }
}
