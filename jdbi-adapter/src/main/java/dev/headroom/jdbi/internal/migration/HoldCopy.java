package dev.headroom.jdbi.internal.migration;

import dev.headroom.internal.Micros;
import dev.headroom.spi.CounterId;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Copies hold rows. Only the request shows which is its first, so {@link LedgerCopy} marks that.
 */
record HoldCopy(Statements sql) implements TableCopy {
  private record Old(Place place, BigDecimal amount) {}

  @Override
  public String oldTable() {
    return "headroom_v1_hold";
  }

  @Override
  public Range restOfTenant(Place place) {
    return Range.inTenant(
        place,
        "counter_key >= ? AND (counter_key > ? OR expires_at > ? OR (expires_at = ? AND request_id > ?))",
        place.key(),
        place.key(),
        place.expiresAt(),
        place.expiresAt(),
        place.request());
  }

  @Override
  public @Nullable Place copyChunk(Range range) throws SQLException {
    List<Old> chunk =
        sql.first(
            MAX_ROWS,
            "SELECT tenant, counter_key, expires_at, request_id, amount FROM headroom_v1_hold",
            range,
            "counter_key, expires_at, request_id",
            row ->
                new Old(
                    new Place(row.getString(1), row.getBytes(2), row.getLong(3), row.getBytes(4)),
                    row.getBigDecimal(5)));
    List<List<?>> rows = new ArrayList<>();
    for (Old old : chunk) {
      try {
        CounterId id = OldKey.of(old.place.key()).id(old.place.tenant(), Micros.NEVER);
        rows.add(
            List.of(
                id.tenant(),
                id.bytes(),
                old.place.expiresAt(),
                old.place.request(),
                old.amount,
                false));
      } catch (RuntimeException e) {
        reportDamage(old.place, e);
      }
    }
    sql.insert(
        "headroom_hold (tenant, counter_key, expires_at, request_id, amount, first_line)", rows);
    return chunk.isEmpty() ? null : chunk.get(chunk.size() - 1).place;
  }
}
