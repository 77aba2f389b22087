package dev.headroom.internal.format;

import static java.math.BigDecimal.ZERO;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.headroom.internal.Damage;
import dev.headroom.internal.model.CounterRef;
import dev.headroom.internal.model.Published;
import dev.headroom.internal.model.Verdict;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/**
 * The rows of the feeds. A tenant's rows hold its changes; those of the feed of all tenants point
 * to them. Both go by one sequence of positions.
 */
public final class FeedFormat {
  private static final String LOST = "{\"lost\":true}";

  private static final String DAMAGED = "{\"damaged\":true}";

  /**
   * What a tenant's row holds.
   *
   * @param token distinguishes the row from another that gets its position after a restore; 0 in
   *     format 2
   * @param changes in order
   */
  public record Content(int token, List<Published> changes) {}

  private FeedFormat() {}

  public static LedgerKey ofTenant(String tenant, long position) {
    return LedgerKey.first(LedgerKey.Kind.FEED, tenant).at(position, 0);
  }

  public static LedgerKey ofAll(long position) {
    return LedgerKey.first(LedgerKey.Kind.ALL_FEEDS, "").at(position, 0);
  }

  /** Returns a row that stands for changes which retention has removed. */
  public static LedgerRow lost(LedgerKey key, long at) {
    return new LedgerRow.Other(key, at, LOST);
  }

  public static boolean isLost(LedgerRow row) {
    return row.body().equals(LOST);
  }

  /** Returns a row that stands for changes whose record could not be read. */
  public static LedgerRow damaged(LedgerKey key, long at) {
    return new LedgerRow.Other(key, at, DAMAGED);
  }

  public static boolean isGap(LedgerRow row) {
    return isLost(row) || row.body().equals(DAMAGED);
  }

  public static LedgerRow pointerTo(LedgerRow row, int token) {
    return new LedgerRow.Other(
        ofAll(row.key().position()),
        row.writtenAt(),
        isLost(row)
            ? LOST
            : Json.write(
                out -> {
                  out.writeStringField("tenant", row.key().subject().tenant());
                  out.writeNumberField("token", token);
                }));
  }

  /** Returns the token of a tenant's row or of its pointer, or 0 if that is not known. */
  public static int tokenOf(LedgerRow row) {
    return Damage.ignoring(() -> read(row, body -> (int) body.number("token", 0))).orElse(0);
  }

  public static LedgerKey targetOf(LedgerRow pointer) {
    return ofTenant(read(pointer, body -> body.text("tenant")), pointer.key().position());
  }

  public static LedgerRow encode(LedgerKey key, long at, Content content) {
    return new LedgerRow.Other(
        key,
        at,
        Json.write(
            out -> {
              Json.unlessZero(out, "token", content.token);
              Json.objects(out, "changes", content.changes, FeedFormat::write);
            }));
  }

  private static void write(JsonGenerator out, Published change) throws IOException {
    out.writeNumberField("place", change.place());
    out.writeNumberField("at", change.at());
    PageFormat.write(out, change.what());
    Json.objects(
        out,
        "lines",
        change.effects(),
        (line, effect) -> {
          RequestFormat.write(line, effect.counter(), effect.named());
          RequestFormat.write(line, effect, ZERO);
        });
    writeUnmoved(out, change.unmoved());
  }

  static void writeUnmoved(JsonGenerator out, List<CounterRef> counters) throws IOException {
    Json.objectsUnlessEmpty(
        out, "unmoved", counters, (line, ref) -> RequestFormat.write(line, ref.id(), ref.named()));
  }

  static List<CounterRef> unmoved(String tenant, Json change) {
    return change
        .objectsOrNone("unmoved")
        .map(line -> new CounterRef(RequestFormat.counter(tenant, line), line.has("named")))
        .toList();
  }

  public static Content decode(LedgerRow row) {
    String tenant = row.key().subject().tenant();
    return read(
        row,
        body ->
            new Content(
                (int) body.number("token", 0),
                body.objects("changes", change -> change(tenant, change))));
  }

  private static Published change(String tenant, Json change) {
    return new Published(
        (int) change.number("place", 0),
        change.number("at", 0),
        PageFormat.entry(change),
        change.objects("lines", line -> effect(tenant, line, PageFormat.isOldRepair(change))),
        unmoved(tenant, change));
  }

  private static Verdict.Effect effect(String tenant, Json line, boolean isOldRepair) {
    Verdict.Effect effect =
        RequestFormat.effect(RequestFormat.counter(tenant, line), line.has("named"), line);
    return isOldRepair
        ? new Verdict.Effect(
            effect.counter(),
            effect.named(),
            ZERO,
            ZERO,
            effect.limit(),
            effect.used(),
            effect.resetsAt())
        : effect;
  }

  private static <T> T read(LedgerRow row, Function<Json, T> reader) {
    return Json.read(
        row.body(),
        () -> Json.name("row " + row.key().position() + " of the feed", row.key().subject()),
        reader);
  }
}
