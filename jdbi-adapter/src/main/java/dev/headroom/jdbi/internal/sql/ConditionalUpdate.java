package dev.headroom.jdbi.internal.sql;

import dev.headroom.jdbi.internal.dialect.Sql;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.WriteSet;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** {@link dev.headroom.Rule#canDeduct} in SQL: the one statement by which a request takes room. */
final class ConditionalUpdate {
  private ConditionalUpdate() {}

  /** {@code UPDATE counters SET used = used + amount WHERE (these) AND used + amount <= limit}. */
  static Sql of(String table, List<WriteSet.Take> takes) {
    Sql amount = amountOfEach(takes);
    return Sql.of("UPDATE " + table + " SET version = version + 1, used_amount = used_amount + ")
        .add(amount)
        .add(detailsOfEach(takes))
        .add(" WHERE ")
        .matching("counter_key", countersOf(takes))
        .add(" AND used_amount + ")
        .add(amount)
        .add(" <= limit_amount");
  }

  private static List<CounterId> countersOf(List<WriteSet.Take> takes) {
    return takes.stream().map(WriteSet.Take::counter).toList();
  }

  private static Sql detailsOfEach(List<WriteSet.Take> takes) {
    List<WriteSet.Take> changed = takes.stream().filter(take -> !take.details().isEmpty()).toList();
    if (changed.isEmpty()) {
      return Sql.of("");
    }
    Sql sql = Sql.of(", details = CASE");
    // The key comes first, since it rules out nearly every row.
    changed.forEach(
        take ->
            sql.add(
                " WHEN counter_key = ? AND tenant = ? THEN ?",
                take.counter().bytes(),
                take.counter().tenant(),
                take.details()));
    return sql.add(" ELSE details END");
  }

  /** The commonest amount comes last, and needs no list of its own. */
  private static Sql amountOfEach(List<WriteSet.Take> takes) {
    if (takes.size() == 1) {
      return Sql.of("?", takes.get(0).amount());
    }
    Map<BigDecimal, List<WriteSet.Take>> byAmount =
        takes.stream().collect(Collectors.groupingBy(WriteSet.Take::amount));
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
        (amount, same) ->
            sql.add(" WHEN ")
                .matching("counter_key", countersOf(same))
                .add(" THEN " + decimal, amount));
    return sql.add(" ELSE " + decimal + " END", commonest);
  }
}
