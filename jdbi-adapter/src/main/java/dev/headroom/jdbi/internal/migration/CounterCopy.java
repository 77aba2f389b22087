package dev.headroom.jdbi.internal.migration;

import dev.headroom.internal.Micros;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Copies counters. A pinned limit is GIVEN until {@link LedgerCopy} has seen its history. */
record CounterCopy(Statements sql, Function<String, Object> viewText) implements TableCopy {
  private record Old(
      Place place,
      BigDecimal limit,
      BigDecimal used,
      long version,
      long revision,
      boolean pinned,
      long resetsAt,
      long nextDue) {}

  @Override
  public String oldTable() {
    return "headroom_v1_counter";
  }

  @Override
  public Range restOfTenant(Place place) {
    return Range.inTenant(place, "counter_key > ?", place.key());
  }

  @Override
  public @Nullable Place copyChunk(Range range) throws SQLException {
    List<Old> chunk =
        sql.first(
            MAX_ROWS,
            "SELECT tenant, counter_key, limit_amount, used_amount, version, revision, pinned, resets_at, COALESCE((SELECT MIN(h.expires_at) FROM headroom_v1_hold h WHERE h.tenant = c.tenant AND h.counter_key = c.counter_key), "
                + Micros.NEVER
                + ") FROM headroom_v1_counter c",
            range,
            "counter_key",
            row ->
                new Old(
                    Place.at(row.getString(1), row.getBytes(2)),
                    row.getBigDecimal(3),
                    row.getBigDecimal(4),
                    row.getLong(5),
                    row.getLong(6),
                    row.getBoolean(7),
                    row.getLong(8),
                    row.getLong(9)));
    List<List<?>> rows = new ArrayList<>();
    for (Old old : chunk) {
      try {
        rows.add(converted(old));
      } catch (RuntimeException e) {
        reportDamage(old.place, e);
      }
    }
    sql.insert(
        "headroom_counter (tenant, counter_key, limit_amount, used_amount, version, revision, limit_source, refreshed_at, next_due, starts_at, resets_at, zone, kind, counter_name, item_key)",
        rows);
    return chunk.isEmpty() ? null : chunk.get(chunk.size() - 1).place;
  }

  private List<?> converted(Old old) {
    OldKey key = OldKey.of(old.place.key());
    CounterId id = key.id(old.place.tenant(), old.resetsAt);
    boolean blank = id.isStock() && old.limit.signum() == 0 && old.used.signum() == 0;
    CounterRow.Source source =
        id.isStock()
            ? CounterRow.Source.RECEIVED
            : old.pinned ? CounterRow.Source.GIVEN : CounterRow.Source.CONSTANT;
    return Arrays.<@Nullable Object>asList(
        id.tenant(),
        id.bytes(),
        old.limit,
        old.used,
        old.version,
        blank || !id.isStock() ? 0L : old.revision,
        source.name(),
        0L,
        old.nextDue,
        key.startsAt(old.resetsAt),
        old.resetsAt,
        id.zone(),
        id.kind(),
        viewText.apply(key.name()),
        viewText.apply(key.key()));
  }
}
