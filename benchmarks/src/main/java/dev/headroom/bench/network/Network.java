package dev.headroom.bench.network;

import java.time.Duration;

/** What lies between the contenders and their servers. */
public enum Network {
  NEAR,
  /** As between the zones of a region. */
  FAR;

  static final long FAR_NANOS = Duration.ofMillis(1).toNanos() / 2;

  /** Returns the JDBC URL that reaches the same server over this network. */
  public String to(String url) {
    if (this == NEAR) {
      return url;
    }
    Class<?> factory = url.startsWith("jdbc:mysql:") ? FarMySqlSockets.class : FarSockets.class;
    return url + (url.contains("?") ? "&" : "?") + "socketFactory=" + factory.getName();
  }
}
