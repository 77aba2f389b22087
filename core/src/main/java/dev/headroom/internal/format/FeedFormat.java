package dev.headroom.internal.format;

import static java.math.BigDecimal.ZERO;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.headroom.internal.model.Published;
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

  public static LedgerRow pointerTo(LedgerRow row) {
    return new LedgerRow.Other(
        ofAll(row.key().position()),
        row.writtenAt(),
        isLost(row)
            ? LOST
            : Json.write(out -> out.writeStringField("tenant", row.key().subject().tenant())));
  }

  public static LedgerKey targetOf(LedgerRow pointer) {
    return ofTenant(read(pointer, body -> body.text("tenant")), pointer.key().position());
  }

  public static LedgerRow encode(LedgerKey key, long at, List<Published> changes) {
    return new LedgerRow.Other(
        key, at, Json.write(out -> Json.objects(out, "changes", changes, FeedFormat::write)));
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
          RequestFormat.write(line, effect.counter());
          RequestFormat.write(line, effect, ZERO);
        });
  }

  public static List<Published> decode(LedgerRow row) {
    String tenant = row.key().subject().tenant();
    return read(
        row,
        body -> body.objects("changes").stream().map(change -> change(tenant, change)).toList());
  }

  private static Published change(String tenant, Json change) {
    return new Published(
        (int) change.number("place", 0),
        change.number("at", 0),
        PageFormat.entry(change),
        change.objects("lines").stream()
            .map(line -> RequestFormat.effect(RequestFormat.counter(tenant, line), false, line))
            .toList());
  }

  private static <T> T read(LedgerRow row, Function<Json, T> reader) {
    return Json.read(row.body(), () -> "feed at " + row.key().position(), reader);
  }
}
