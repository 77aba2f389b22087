package dev.headroom.bench.driver;

/**
 * A column of a table.
 *
 * @param label its heading
 * @param onlyIfSeen whether to leave it out when it is zero for everyone
 */
public record Metric(String label, boolean onlyIfSeen) {
  public static final Metric RATE = new Metric("Requests/s");
  public static final Metric REFUSED = new Metric("Refused, %", true);

  public Metric(String label) {
    this(label, false);
  }
}
