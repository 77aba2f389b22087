package dev.headroom.bench.servers;

import java.sql.SQLException;

/** The database that a workload is written for. */
public enum Engine {
  MYSQL,
  POSTGRES;

  private static final int MYSQL_DEADLOCK = 1213;

  /** Returns the column type of a request's id. */
  public String idType() {
    return this == MYSQL ? "VARBINARY(255)" : "TEXT";
  }

  public String serialType() {
    return this == MYSQL ? "BIGINT AUTO_INCREMENT" : "BIGSERIAL";
  }

  public boolean isDeadlock(SQLException failure) {
    return this == MYSQL
        ? failure.getErrorCode() == MYSQL_DEADLOCK
        : "40P01".equals(failure.getSQLState());
  }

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
