package dev.headroom.spi;

import java.util.List;

/**
 * A request, a page of a counter's history, or a row that helps to find them. They share one table,
 * so that one statement writes all.
 */
public sealed interface LedgerRow {
  /** Returns the row as the type that its key calls for. */
  static LedgerRow of(LedgerKey key, long writtenAt, String body) {
    if (key.kind() == LedgerKey.Kind.HISTORY) {
      return new OfHistory(
          (CounterId) key.subject(), key.position(), key.attempt(), writtenAt, body);
    }
    return key.subject() instanceof RequestId id && key.position() == 0
        ? new OfRequest(id, writtenAt, body)
        : new Other(key, writtenAt, body);
  }

  /** Returns its identity. */
  LedgerKey key();

  /** Returns its last change, in epoch microseconds. */
  long writtenAt();

  /** Returns JSON in ASCII, which a store need not understand. */
  String body();

  /**
   * A request.
   *
   * @param id its identity
   * @param writtenAt its last change
   * @param body all of the body, or as much as was asked for
   * @param size the length of the whole body
   */
  record OfRequest(RequestId id, long writtenAt, String body, int size) implements LedgerRow {

    /** A request with the whole of its body. */
    public OfRequest(RequestId id, long writtenAt, String body) {
      this(id, writtenAt, body, body.length());
    }

    /** Returns a row for locking an id in a transaction that will not keep it. */
    public static OfRequest placeholder(RequestId id) {
      return new OfRequest(id, 0, "");
    }

    @Override
    public LedgerKey key() {
      return LedgerKey.of(id);
    }
  }

  /** Any row that is neither a request nor a page. */
  record Other(LedgerKey key, long writtenAt, String body) implements LedgerRow {}

  /**
   * What one read of a scan found.
   *
   * @param rows in key order
   * @param isLast whether no row came after them
   */
  record Chunk(List<LedgerRow> rows, boolean isLast) {}

  /**
   * Some of a counter's pages.
   *
   * @param counter whose they are
   * @param after the position before them
   * @param upTo the last position among them
   */
  record Range(CounterId counter, long after, long upTo) {}

  /**
   * A page of history. The first three components are its identity.
   *
   * @param counter whose history it is
   * @param position the cursor of its last entry
   * @param attempt the token of the attempt that wrote it. A page may be inserted before its
   *     counter is locked, and must not then wait for a rival's page at the same position.
   * @param writtenAt when it was decided
   * @param body its entries
   */
  record OfHistory(CounterId counter, long position, long attempt, long writtenAt, String body)
      implements LedgerRow {
    /**
     * A position is the counter's version, then this many bits for the place in the transaction.
     */
    private static final int PLACE_BITS = 20;

    @Override
    public LedgerKey key() {
      return new LedgerKey(LedgerKey.Kind.HISTORY, counter, position, attempt);
    }

    /** Returns the counter's version after the transaction that wrote this page. */
    public long version() {
      return versionAt(position);
    }

    /** Returns the counter's version after the transaction that wrote at this position. */
    public static long versionAt(long position) {
      return position >> PLACE_BITS;
    }

    /** Returns the position before all that the transaction which reached this version wrote. */
    public static long startOf(long version) {
      return version << PLACE_BITS;
    }
  }
}
