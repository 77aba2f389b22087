package dev.headroom.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What a request or a counter is stored and locked under. The natural order, by tenant and then by
 * unsigned UTF-8 bytes, is that of a binary index, and so the order in which rows are locked.
 */
public abstract sealed class RowId implements Comparable<RowId>
    permits RequestId, CounterId, LogId {
  private final String tenant;
  private final String text;
  private final byte[] bytes;
  private final int hash;

  RowId(String tenant, String text) {
    this.tenant = tenant;
    this.text = text;
    this.bytes = text.getBytes(UTF_8);
    this.hash = 92_821 * tenant.hashCode() + text.hashCode();
  }

  /** Returns the tenant, URL-encoded: up to 765 ASCII characters, and empty by default. */
  public final String tenant() {
    return tenant;
  }

  /** Returns a request's id, or a counter's path. */
  public final String text() {
    return text;
  }

  /** Returns the text in UTF-8. The array must not be changed. */
  public final byte[] bytes() {
    return bytes;
  }

  @Override
  public final int compareTo(RowId other) {
    int order = tenant.compareTo(other.tenant);
    return order != 0 ? order : Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof RowId that
        && hash == that.hash
        && text.equals(that.text)
        && tenant.equals(that.tenant)
        && getClass() == that.getClass();
  }

  @Override
  public final int hashCode() {
    return hash;
  }

  @Override
  public final String toString() {
    return text;
  }
}
