package dev.headroom.bench.servers;

import dev.headroom.bench.network.Network;
import java.util.Locale;
import java.util.stream.Stream;

/** The database, the disk and the network on which a workload runs. */
public enum Setting {
  NEAR("MySQL", "MySQL, 0.8 ms sync", Engine.MYSQL, Disk.DELAYED, Network.NEAR),
  FAR("MySQL, far", "MySQL, 0.8 ms sync, 0.5 ms network", Engine.MYSQL, Disk.DELAYED, Network.FAR),
  PLAIN("MySQL, plain disk", "MySQL, plain disk", Engine.MYSQL, Disk.PLAIN, Network.NEAR),
  POSTGRES("PostgreSQL", "PostgreSQL, 0.8 ms sync", Engine.POSTGRES, Disk.DELAYED, Network.NEAR),
  POSTGRES_FAR(
      "PostgreSQL, far",
      "PostgreSQL, 0.8 ms sync, 0.5 ms network",
      Engine.POSTGRES,
      Disk.DELAYED,
      Network.FAR);

  private final String heading;
  private final String description;
  private final Network network;
  final Engine engine;
  final Disk disk;

  Setting(String heading, String description, Engine engine, Disk disk, Network network) {
    this.heading = heading;
    this.description = description;
    this.engine = engine;
    this.disk = disk;
    this.network = network;
  }

  public static Setting named(String label) {
    return Stream.of(values())
        .filter(setting -> setting.label().equals(label))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException("There is no setting " + label + "; see --help"));
  }

  /** Returns how the command line names it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public String heading() {
    return heading;
  }

  public String description() {
    return description;
  }

  public Network network() {
    return network;
  }
}
