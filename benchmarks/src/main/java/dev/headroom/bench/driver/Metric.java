package dev.headroom.bench.driver;

/** A column of a table, with its heading. */
public record Metric(String label) {
  public static final Metric RATE = new Metric("Requests/s");
  public static final Metric REFUSED = new Metric("Refused, %");
  public static final Metric MILLIS = new Metric("ms a call");
  public static final Metric BYTES = new Metric("Bytes a request");

  public boolean isRate() {
    return label.endsWith("/s");
  }
}
