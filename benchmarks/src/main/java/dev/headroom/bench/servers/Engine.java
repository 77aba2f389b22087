package dev.headroom.bench.servers;

/** The database that a workload is written for. */
public enum Engine {
  MYSQL,
  POSTGRES;

  public static Engine of(String url) {
    if (url.startsWith("jdbc:postgresql:")) {
      return POSTGRES;
    }
    if (url.startsWith("jdbc:mysql:") || url.startsWith("jdbc:mariadb:")) {
      return MYSQL;
    }
    throw new IllegalArgumentException(
        "--url must begin with jdbc:mysql:, jdbc:mariadb: or jdbc:postgresql:");
  }
}
