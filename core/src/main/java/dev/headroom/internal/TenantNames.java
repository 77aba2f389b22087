package dev.headroom.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Optional;

/**
 * A tenant is the shard key, so it must be text for a router to read. URL-encoded, it is ASCII
 * without spaces, which no character set or collation can confuse with another.
 */
public final class TenantNames {
  private TenantNames() {}

  public static String stored(String tenant) {
    return URLEncoder.encode(Texts.checked("tenant", tenant), UTF_8);
  }

  /** Returns nothing for the default tenant. */
  public static Optional<String> given(String stored) {
    return stored.isEmpty() ? Optional.empty() : Optional.of(URLDecoder.decode(stored, UTF_8));
  }
}
