package dev.headroom.jdbi.internal.migration;

import java.util.HexFormat;

/** The last row that has been copied. Only holds use the deadline and the request. */
@SuppressWarnings("ArrayRecordComponent") // Passed through to the driver, and never compared.
record Place(String tenant, byte[] key, long expiresAt, byte[] request) {
  static Place startOf(String tenant) {
    return at(tenant, new byte[0]);
  }

  static Place at(String tenant, byte[] key) {
    return new Place(tenant, key, Long.MIN_VALUE, new byte[0]);
  }

  @Override
  public String toString() {
    return "tenant '" + tenant + "', key " + HexFormat.of().formatHex(key);
  }
}
