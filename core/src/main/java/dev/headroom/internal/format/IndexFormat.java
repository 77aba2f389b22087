package dev.headroom.internal.format;

import dev.headroom.internal.model.Link;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.RowId;
import java.util.List;

/**
 * The rows that take the place of indexes, since a real index would slow every insert: pages by
 * request, rejections by counter, and claims by lot.
 */
public final class IndexFormat {
  private static final long LINKS = 1;

  private IndexFormat() {}

  /** The body has the shape of a request's, so that a view reads both alike. */
  public static LedgerRow links(RequestId id, long attempt, long at, List<Link> links) {
    return new LedgerRow.Other(
        LedgerKey.of(id).at(LINKS, attempt),
        at,
        Json.write(
            body ->
                Json.objects(
                    body,
                    "lines",
                    links,
                    (out, link) -> {
                      out.writeStringField("counter", link.counter().text());
                      out.writeNumberField("page", link.page());
                    })));
  }

  public static List<Link> links(LedgerRow row) {
    RowId id = row.key().subject();
    return Json.read(
        row.body(),
        () -> Json.name("link of request '" + id + "'", id),
        body ->
            body.objects(
                "lines",
                line ->
                    new Link(RequestFormat.counter(id.tenant(), line), line.number("page", 0))));
  }

  /** The position is the time negated, so that a scan finds the newest first. */
  public static LedgerRow rejections(CounterId series, long token, long at, List<String> ids) {
    return new LedgerRow.Other(
        new LedgerKey(LedgerKey.Kind.REJECTIONS, series, -at, token),
        at,
        Json.write(out -> Json.texts(out, "ids", ids)));
  }

  public static List<String> rejections(LedgerRow row) {
    return Json.read(row, "list of rejections of", body -> body.texts("ids"));
  }

  /** Returns a row of the requests that got units of a named lot. */
  public static LedgerRow takers(CounterId item, long lot, long token, long at, List<String> ids) {
    return new LedgerRow.Other(
        new LedgerKey(LedgerKey.Kind.TAKERS, item, lot, token),
        at,
        Json.write(out -> Json.texts(out, "ids", ids)));
  }

  public static List<String> takers(LedgerRow row) {
    return Json.read(row, "list of a lot's claims of", body -> body.texts("ids"));
  }

  public static LedgerKey movedKey(CounterId counter, long expectedVersion, long token) {
    return new LedgerKey(LedgerKey.Kind.MOVED, counter, expectedVersion, token);
  }

  /**
   * The body repeats the token for the views, which must not name a column that an upgrade renames.
   */
  public static LedgerRow moved(LedgerKey key, long at, long versions) {
    return new LedgerRow.Other(
        key,
        at,
        Json.write(
            out -> {
              out.writeNumberField("token", key.attempt());
              out.writeNumberField("later", versions);
            }));
  }

  public static long movedBy(LedgerRow row) {
    return Json.read(row, "pointer to the history of", body -> Long.parseLong(body.text("later")));
  }
}
