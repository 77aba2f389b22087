package dev.headroom.jdbi.internal.migration;

import static java.math.BigDecimal.ZERO;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.Operation;
import dev.headroom.RequestState;
import dev.headroom.internal.Micros;
import dev.headroom.internal.format.IndexFormat;
import dev.headroom.internal.format.PageFormat;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Link;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Request;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Copies requests and history, and completes the counters and holds from them. */
record LedgerCopy(Statements sql) implements TableCopy {
  /** JSON takes several times the room, and a chunk is one statement. */
  private static final int MAX_BYTES = 256 * 1024;

  /** It reads as damaged, so that a repeat of the request fails and is not applied twice. */
  private static final String DAMAGED = "{\"damaged\":\"see headroom_v1_ledger\"}";

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Old(Place place, long writtenAt, byte[] body) {}

  @Override
  public String oldTable() {
    return "headroom_v1_ledger";
  }

  @Override
  public Range restOfTenant(Place place) {
    return Range.inTenant(place, "ledger_key > ?", place.key());
  }

  @Override
  public @Nullable Place copyChunk(Range range) throws SQLException {
    int size = rowsThatFit(range);
    if (size == 0) {
      return null;
    }
    List<Old> chunk =
        sql.first(
            size,
            "SELECT tenant, ledger_key, written_at, body FROM headroom_v1_ledger",
            range,
            "ledger_key",
            row ->
                new Old(
                    Place.at(row.getString(1), row.getBytes(2)), row.getLong(3), row.getBytes(4)));
    List<List<?>> rows = new ArrayList<>();
    Map<CounterId, Long> windowEnds = new HashMap<>();
    List<List<?>> closedHolds = new ArrayList<>();
    List<List<?>> links = new ArrayList<>();
    for (Old old : chunk) {
      try {
        rows.add(
            OldKey.begins(old.place.key())
                ? page(old, links)
                : request(old, windowEnds, closedHolds));
      } catch (RuntimeException e) {
        reportDamage(old.place, e);
      }
    }
    rows.addAll(links);
    sql.insert("headroom_ledger (tenant, kind, subject, position, token, written_at, body)", rows);
    sql.insert(
        "headroom_hold (tenant, counter_key, closed_at, expires_at, request_id, lapses_at, amount, first_line)",
        closedHolds);
    return chunk.get(chunk.size() - 1).place;
  }

  private int rowsThatFit(Range range) throws SQLException {
    int rows = 0;
    long bytes = 0;
    for (long length :
        sql.first(
            MAX_ROWS,
            "SELECT OCTET_LENGTH(body) FROM headroom_v1_ledger",
            range,
            "ledger_key",
            row -> row.getLong(1))) {
      bytes += length;
      if (rows > 0 && bytes > MAX_BYTES) {
        break;
      }
      rows++;
    }
    return rows;
  }

  private List<?> request(Old old, Map<CounterId, Long> windowEnds, List<List<?>> closedHolds)
      throws SQLException {
    String tenant = old.place.tenant();
    RequestId id = new RequestId(tenant, new String(old.place.key(), UTF_8));
    String body = DAMAGED;
    try {
      Request request = withZones(old, windowEnds);
      body = RequestFormat.encode(id, request).body();
      // Format 1 did not keep when a hold was confirmed, so no level before its last change is
      // known.
      if (request.operation() == Operation.RESERVE
          && request.verdict().isApplied()
          && (request.state() == RequestState.CONFIRMED
              || request.state() == RequestState.CANCELLED)) {
        for (Charge charge : Charge.plus(request.asked(), request.charges())) {

          closedHolds.add(
              List.of(
                  tenant,
                  charge.counter().bytes(),
                  old.writtenAt,
                  Micros.NEVER,
                  id.bytes(),
                  HoldRow.UNTIMED,
                  ZERO,
                  false));
        }
      }
      for (HoldRow hold : request.holdRows(id)) {
        if (hold.first()) {
          sql.update(
              "UPDATE headroom_hold SET first_line = TRUE WHERE tenant = ? AND counter_key = ? AND closed_at = "
                  + HoldRow.OPEN
                  + " AND expires_at = ? AND request_id = ?",
              tenant,
              hold.counter().bytes(),
              hold.expiresAt(),
              id.bytes());
        }
      }
    } catch (RuntimeException e) {
      reportDamage(old.place, e);
    }
    return List.of(tenant, "R", old.place.key(), 0L, 0L, old.writtenAt, body);
  }

  /**
   * A key comes before the effect from which its zone follows, so a body with windows is read
   * twice.
   */
  private Request withZones(Old old, Map<CounterId, Long> endsInRows) throws SQLException {
    String tenant = old.place.tenant();
    Function<byte[], CounterId> unplaced = key -> OldKey.of(key).id(tenant, Micros.NEVER);
    Map<CounterId, byte[]> windows = new HashMap<>();
    Request request =
        new OldBody(
                old.body,
                key -> {
                  CounterId id = unplaced.apply(key);
                  if (id.hasWindows()) {
                    windows.put(id, key);
                  }
                  return id;
                })
            .request(old.writtenAt);
    if (windows.isEmpty()) {
      return request;
    }
    Map<CounterId, Long> ends = new HashMap<>();
    Request.Closing closing = request.closing();
    if (closing != null) {
      closing.verdict().effects().forEach(effect -> ends.put(effect.counter(), effect.resetsAt()));
    }
    request.verdict().effects().forEach(effect -> ends.put(effect.counter(), effect.resetsAt()));
    for (Map.Entry<CounterId, byte[]> window : windows.entrySet()) {
      CounterId id = window.getKey();
      if (!ends.containsKey(id) && !endsInRows.containsKey(id)) {
        List<Long> found =
            sql.query(
                "SELECT resets_at FROM headroom_v1_counter WHERE tenant = ? AND counter_key = ?",
                row -> row.getLong(1),
                tenant,
                window.getValue());
        endsInRows.put(id, found.isEmpty() ? Micros.NEVER : found.get(0));
      }
      ends.putIfAbsent(id, endsInRows.getOrDefault(id, Micros.NEVER));
    }
    return new OldBody(
            old.body,
            key -> OldKey.of(key).id(tenant, ends.getOrDefault(unplaced.apply(key), Micros.NEVER)))
        .request(old.writtenAt);
  }

  /** A page's key is its counter's, then its position and its attempt. */
  private List<?> page(Old old, List<List<?>> links) throws SQLException {
    byte[] key = old.place.key();
    int length = key.length - 2 * Long.BYTES;
    CounterId counter = OldKey.of(Arrays.copyOf(key, length)).id(old.place.tenant(), Micros.NEVER);
    long position = ByteBuffer.wrap(key).getLong(length);
    long attempt = ByteBuffer.wrap(key).getLong(length + Long.BYTES);
    String body = DAMAGED;
    boolean mayHaveBeenSet = true;
    try {
      Page page = new OldBody(old.body, unused -> counter).page(position, old.writtenAt);
      body = PageFormat.encode(counter, page, attempt).body();
      // Format 1's requests do not name their pages. Those of one transaction share its token.
      long unique = UUID.nameUUIDFromBytes(key).getLeastSignificantBits();
      for (String id : page.entries().stream().map(Entry::requestId).distinct().toList()) {
        LedgerRow link =
            IndexFormat.links(
                new RequestId(counter.tenant(), id),
                unique,
                old.writtenAt,
                List.of(new Link(counter, position)));
        links.add(
            List.of(
                counter.tenant(),
                "R",
                link.key().subject().bytes(),
                link.key().position(),
                unique,
                old.writtenAt,
                link.body()));
      }
      mayHaveBeenSet =
          page.isCarriedForward()
              || page.entries().stream()
                  .anyMatch(entry -> entry.operation() == Operation.SET_LIMIT);
    } catch (RuntimeException e) {
      reportDamage(old.place, e);
    }
    if (mayHaveBeenSet && !counter.isStock()) {
      sql.update(
          "UPDATE headroom_counter SET limit_source = 'OVERRIDE' WHERE tenant = ? AND counter_key = ? AND limit_source = 'GIVEN'",
          counter.tenant(),
          counter.bytes());
    }
    return List.of(counter.tenant(), "H", counter.bytes(), position, attempt, old.writtenAt, body);
  }
}
