package dev.headroom.internal.format;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.Pending;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.LogId;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * The queue of transactions that are not yet in the feed. One queue serves all tenants, under the
 * default one; on shards each tenant has its own.
 */
public final class PendingFormat {
  /**
   * On InnoDB, an insert that a caller's savepoint undoes may leave a gap lock. So joined calls
   * queue under a subject of their own. The rows HEAD and LOCK sort on either side of it, which
   * keeps that lock from the other rows.
   */
  private static final String BATCH = "batch";

  private static final String DAMAGED = "damaged";
  private static final String HEAD = "head";
  private static final String JOINED = "joined";
  private static final String LOCK = "lock";

  /**
   * The queue's state.
   *
   * @param last the last position given out in the feed
   * @param lostBefore the time before which retention may have removed history
   */
  public record Head(long last, long lostBefore) {}

  private PendingFormat() {}

  public static String ownerFor(String tenant, boolean sharded) {
    return sharded ? tenant : "";
  }

  /** Returns a key before each of the queue's two parts. */
  public static List<LedgerKey> lanes(String owner) {
    return List.of(key(owner, BATCH), key(owner, JOINED));
  }

  /** Returns a key before the queue's transactions and the rows of its state. */
  public static LedgerKey beforeAll(String owner) {
    return key(owner, "").at(Long.MAX_VALUE, Long.MAX_VALUE);
  }

  public static boolean isQueued(LedgerRow row) {
    return List.of(BATCH, JOINED).contains(row.key().subject().text());
  }

  public static LedgerKey key(String owner, boolean joined, Pending.Stamp stamp) {
    return key(owner, joined ? JOINED : BATCH).at(stamp.at(), stamp.token());
  }

  /** Returns the keys that these transactions may have. */
  public static List<LedgerKey> keys(String owner, Collection<Pending.Stamp> stamps) {
    return stamps.stream()
        .flatMap(stamp -> Stream.of(key(owner, false, stamp), key(owner, true, stamp)))
        .toList();
  }

  public static Pending.Stamp stampOf(LedgerRow row) {
    return new Pending.Stamp(row.key().position(), row.key().attempt());
  }

  /** Returns a key before the marks that damaged transactions leave. */
  public static LedgerKey marks(String owner) {
    return key(owner, DAMAGED);
  }

  public static LedgerRow markOf(String owner, Pending.Stamp stamp) {
    return new LedgerRow.Other(marks(owner).at(stamp.at(), stamp.token()), stamp.at(), "{}");
  }

  /** Reads any row of this kind. A mark is as damaged as the transaction that it stands for. */
  public static Object read(LedgerRow row) {
    return switch (row.key().subject().text()) {
      case HEAD -> head(row);
      case LOCK -> row;
      default -> decode(row);
    };
  }

  private static LedgerKey key(String owner, String name) {
    return LedgerKey.before(LedgerKey.Kind.PENDING, new LogId(owner, name));
  }

  public static LedgerRow lock(String owner, long now) {
    return new LedgerRow.Other(key(owner, LOCK).at(0, 0), now, "{}");
  }

  public static LedgerKey headKey(String owner) {
    return key(owner, HEAD).at(0, 0);
  }

  public static LedgerRow encode(String owner, Head head) {
    return new LedgerRow.Other(
        headKey(owner),
        0,
        Json.write(
            out -> {
              out.writeNumberField("last", head.last);
              out.writeNumberField("lostBefore", head.lostBefore);
            }));
  }

  public static Head head(LedgerRow row) {
    return Json.read(
        row.body(),
        () -> "head of the feed",
        body -> new Head(Long.parseLong(body.text("last")), body.number("lostBefore", 0)));
  }

  public static LedgerRow encode(LedgerKey key, Pending pending) {
    return new LedgerRow.Other(key, pending.stamp().at(), Json.write(out -> write(out, pending)));
  }

  private static void write(JsonGenerator body, Pending pending) throws IOException {
    body.writeNumberField("size", pending.size());
    Json.objects(
        body,
        "counters",
        pending.touches(),
        (out, touch) -> {
          writeTenant(out, touch.counter().tenant());
          RequestFormat.write(out, touch.counter(), false);
          out.writeNumberField("version", touch.version());
          if (!touch.places().isEmpty()) {
            out.writeArrayFieldStart("places");
            for (int place : touch.places()) {
              out.writeNumber(place);
            }
            out.writeEndArray();
          }
        });
    Json.objectsUnlessEmpty(
        body,
        "steps",
        pending.steps(),
        (out, step) -> {
          writeTenant(out, step.tenant());
          out.writeNumberField("place", step.place());
          PageFormat.write(out, step.entry());
          FeedFormat.writeUnmoved(out, step.counters());
        });
    Json.objectsUnlessEmpty(
        body,
        "after",
        pending.after(),
        (out, stamp) -> {
          out.writeNumberField("at", stamp.at());
          out.writeNumberField("token", stamp.token());
        });
  }

  private static void writeTenant(JsonGenerator out, String tenant) throws IOException {
    Json.unlessNull(out, "tenant", tenant.isEmpty() ? null : tenant);
  }

  public static Pending decode(LedgerRow row) {
    return Json.read(
        row.body(),
        () ->
            Json.name(
                "queued transaction of " + Micros.toInstant(row.key().position()),
                row.key().subject()),
        body ->
            new Pending(
                stampOf(row),
                (int) body.number("size", 0),
                body.objects("counters", PendingFormat::touch),
                body.objectsOrNone("steps").map(PendingFormat::step).toList(),
                body.objectsOrNone("after").map(PendingFormat::stamp).toList()));
  }

  private static Pending.QuietStep step(Json step) {
    String tenant = tenant(step);
    return new Pending.QuietStep(
        tenant,
        (int) step.number("place", 0),
        PageFormat.entry(step),
        FeedFormat.unmoved(tenant, step));
  }

  private static Pending.Stamp stamp(Json stamp) {
    return new Pending.Stamp(stamp.number("at", 0), stamp.number("token", 0));
  }

  private static Pending.Touch touch(Json touch) {
    return new Pending.Touch(
        RequestFormat.counter(tenant(touch), touch),
        touch.number("version", 0),
        touch.texts("places").stream().map(Integer::valueOf).toList());
  }

  private static String tenant(Json part) {
    return requireNonNullElse(part.textOrNull("tenant"), "");
  }
}
