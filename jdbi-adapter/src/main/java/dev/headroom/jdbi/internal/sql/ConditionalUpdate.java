package dev.headroom.jdbi.internal.sql;

import static java.util.Objects.requireNonNull;

import dev.headroom.jdbi.internal.dialect.Sql;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** {@link dev.headroom.Rule#canDeduct} in SQL: the one statement by which a request takes room. */
final class ConditionalUpdate {
  private ConditionalUpdate() {}

  /** For one counter that must stand as expected. */
  static Sql of(String table, CounterRow row, BigDecimal amount, long nextDue, String details) {
    Sql update =
        Sql.of(
            "UPDATE " + table + " SET version = version + 1, used_amount = used_amount + ?",
            amount);
    if (nextDue != row.nextDue()) {
      update.add(", next_due = ?", nextDue);
    }
    if (!details.equals(row.details())) {
      update.add(", details = ?", details.isEmpty() ? null : details);
    }
    return update
        .add(" WHERE ")
        .matching("counter_key", List.of(row.id()))
        .add(" AND used_amount + ? <= limit_amount", amount)
        .add(Expected.counters(List.of(row)));
  }

  /** {@code UPDATE counters SET used = used + amount WHERE (these) AND used + amount <= limit}. */
  static Sql of(
      String table,
      List<CounterId> counters,
      Map<CounterId, BigDecimal> amounts,
      Map<CounterId, String> details) {
    Sql amount = amountOfEach(counters, amounts);
    return Sql.of("UPDATE " + table + " SET version = version + 1, used_amount = used_amount + ")
        .add(amount)
        .add(detailsOfEach(counters, details))
        .add(" WHERE ")
        .matching("counter_key", counters)
        .add(" AND used_amount + ")
        .add(amount)
        .add(" <= limit_amount");
  }

  private static Sql detailsOfEach(List<CounterId> counters, Map<CounterId, String> details) {
    List<CounterId> changed = counters.stream().filter(details::containsKey).toList();
    if (changed.isEmpty()) {
      return Sql.of("");
    }
    Sql sql = Sql.of(", details = CASE");
    // The key comes first, since it rules out nearly every row.
    changed.forEach(
        id ->
            sql.add(
                " WHEN counter_key = ? AND tenant = ? THEN ?",
                id.bytes(),
                id.tenant(),
                details.get(id)));
    return sql.add(" ELSE details END");
  }

  /** The commonest amount comes last, and needs no list of its own. */
  private static Sql amountOfEach(List<CounterId> counters, Map<CounterId, BigDecimal> amounts) {
    Map<BigDecimal, List<CounterId>> byAmount =
        counters.stream().collect(Collectors.groupingBy(id -> requireNonNull(amounts.get(id))));
    BigDecimal commonest =
        Collections.max(
                byAmount.entrySet(), Comparator.comparingInt(group -> group.getValue().size()))
            .getKey();
    byAmount.remove(commonest);
    if (byAmount.isEmpty()) {
      return Sql.of("?", commonest);
    }
    // Within a CASE, nothing else tells the server that a parameter is decimal.
    String decimal = "CAST(? AS DECIMAL(38, 8))";
    Sql sql = Sql.of("CASE");
    byAmount.forEach(
        (amount, ids) ->
            sql.add(" WHEN ").matching("counter_key", ids).add(" THEN " + decimal, amount));
    return sql.add(" ELSE " + decimal + " END", commonest);
  }
}
