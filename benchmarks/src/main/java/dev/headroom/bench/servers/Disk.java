package dev.headroom.bench.servers;

import java.util.Locale;

/** What the server's commits wait for. */
public enum Disk {
  PLAIN("the plain disk"),
  DELAYED("0.8 ms added to each fsync and fdatasync"),
  /** Whatever stands behind the user's URL. */
  GIVEN("the disk of the given server");

  private final String description;

  Disk(String description) {
    this.description = description;
  }

  public String description() {
    return description;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
