package dev.headroom.jdbi.internal.sql;

import static java.util.Objects.requireNonNull;

import dev.headroom.jdbi.internal.dialect.Sql;
import dev.headroom.spi.Key;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** {@link dev.headroom.Rule#canDeduct} in SQL: the one statement by which a request takes room. */
final class ConditionalUpdate {
  private ConditionalUpdate() {}

  static Sql of(String table, String tenant, List<Key> counters, Map<Key, BigDecimal> amounts) {
    Map<BigDecimal, List<Key>> byAmount = new HashMap<>();
    for (Key key : counters) {
      byAmount.computeIfAbsent(requireNonNull(amounts.get(key)), a -> new ArrayList<>()).add(key);
    }
    List<Map.Entry<BigDecimal, List<Key>>> groups = new ArrayList<>(byAmount.entrySet());
    groups.sort(Comparator.comparingInt(group -> group.getValue().size()));

    Sql sql =
        Sql.of("UPDATE " + table + " SET version = version + 1, used_amount = used_amount + ");
    addAmount(sql, groups);
    sql.add(" WHERE tenant = ? AND counter_key", tenant).in(SqlReader.bytes(counters));
    sql.add(" AND used_amount + ");
    addAmount(sql, groups);
    return sql.add(" <= limit_amount");
  }

  /** Adds each row's amount. The largest group comes last, and needs no list of its own. */
  private static void addAmount(Sql sql, List<Map.Entry<BigDecimal, List<Key>>> groups) {
    BigDecimal commonest = groups.get(groups.size() - 1).getKey();
    if (groups.size() == 1) {
      sql.add("?", commonest);
      return;
    }
    // Within a CASE, nothing else tells the server that a parameter is decimal.
    String amount = "CAST(? AS DECIMAL(38, 8))";
    sql.add("CASE");
    for (Map.Entry<BigDecimal, List<Key>> group : groups.subList(0, groups.size() - 1)) {
      sql.add(" WHEN counter_key").in(SqlReader.bytes(group.getValue()));
      sql.add(" THEN " + amount, group.getKey());
    }
    sql.add(" ELSE " + amount + " END", commonest);
  }
}
