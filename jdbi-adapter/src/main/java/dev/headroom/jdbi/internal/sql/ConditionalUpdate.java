package dev.headroom.jdbi.internal.sql;

import dev.headroom.jdbi.internal.dialect.Dialect;
import dev.headroom.jdbi.internal.dialect.Sql;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.WriteSet;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@link dev.headroom.Rule#canDeduct} in SQL: the one statement by which a request takes room. */
final class ConditionalUpdate {
  private ConditionalUpdate() {}

  /** {@code UPDATE counters SET used = used + amount WHERE (these) AND used + amount <= limit}. */
  static Sql of(Dialect dialect, List<WriteSet.Take> takes) {
    Parts parts =
        dialect
            .asTable(takes.stream().map(ConditionalUpdate::rowOf).toList())
            .map(ConditionalUpdate::joinedTo)
            .orElseGet(() -> listing(takes));
    return Sql.of("UPDATE " + dialect.byPrimaryKey(Rows.COUNTERS.name))
        .add(" SET version = version + 1, used_amount = used_amount + ")
        .add(parts.amount)
        .add(parts.details)
        .add(parts.counters)
        .add(" AND used_amount + ")
        .add(parts.amount)
        .add(" <= limit_amount");
  }

  /** How the statement finds each counter's amount and new details, and the counters themselves. */
  private record Parts(Sql amount, Sql details, Sql counters) {}

  private static @Nullable Object[] rowOf(WriteSet.Take take) {
    return new Object[] {
      take.counter().tenant(), take.counter().bytes(), take.amount(), take.details()
    };
  }

  private static Parts joinedTo(Sql takes) {
    return new Parts(
        Sql.of("amount"),
        Sql.of(", details = COALESCE(NULLIF(new_details, ''), details)"),
        Sql.of(" FROM ")
            .add(takes)
            .add(" take (take_tenant, take_key, amount, new_details)")
            .add(" WHERE tenant = take_tenant AND counter_key = take_key"));
  }

  private static Parts listing(List<WriteSet.Take> takes) {
    return new Parts(
        amountOfEach(takes),
        detailsOfEach(takes),
        Sql.of(" WHERE ").matching("counter_key", countersOf(takes)));
  }

  private static List<CounterId> countersOf(List<WriteSet.Take> takes) {
    return takes.stream().map(WriteSet.Take::counter).toList();
  }

  private static Sql detailsOfEach(List<WriteSet.Take> takes) {
    Function<String, Sql> spelled = text -> text.isEmpty() ? Sql.of("details") : Sql.of("?", text);
    return takes.stream().allMatch(take -> take.details().isEmpty())
        ? Sql.of("")
        : Sql.of(", details = ").add(ofEach(takes, WriteSet.Take::details, spelled, spelled));
  }

  private static Sql amountOfEach(List<WriteSet.Take> takes) {
    BigDecimal first = takes.get(0).amount();
    // A CASE's parameters have the type of its ELSE, and nothing else says that they are decimal.
    return takes.stream().allMatch(take -> take.amount().compareTo(first) == 0)
        ? Sql.of("?", first)
        : ofEach(
            takes,
            WriteSet.Take::amount,
            amount -> Sql.of("?", amount),
            amount -> Sql.of("CAST(? AS DECIMAL(38, 8))", amount));
  }

  /**
   * Returns each counter's own value. The commonest is the ELSE, and one that is shared has a list.
   * The rest are looked up by tenant and key, which is cheaper to parse than a condition for each.
   */
  private static <T> Sql ofEach(
      List<WriteSet.Take> takes,
      Function<WriteSet.Take, T> valueOf,
      Function<T, Sql> spelled,
      Function<T, Sql> asElse) {
    Map<T, List<WriteSet.Take>> byValue = takes.stream().collect(Collectors.groupingBy(valueOf));
    T commonest =
        Collections.max(
                byValue.entrySet(), Comparator.comparingInt(group -> group.getValue().size()))
            .getKey();
    byValue.remove(commonest);
    Sql otherwise = asElse.apply(commonest);
    if (byValue.isEmpty()) {
      return otherwise;
    }
    Sql sql = Sql.of("CASE");
    Map<String, Sql> byTenant = new HashMap<>();
    byValue.forEach(
        (value, same) -> {
          CounterId first = same.get(0).counter();
          Sql branch =
              same.size() > 1
                  ? sql.add(" WHEN ").matching("counter_key", countersOf(same))
                  : byTenant
                      .computeIfAbsent(
                          first.tenant(),
                          tenant -> Sql.of(" WHEN tenant = ? THEN CASE counter_key", tenant))
                      .add(" WHEN ?", first.bytes());
          branch.add(" THEN ").add(spelled.apply(value));
        });
    byTenant.values().forEach(keys -> sql.add(keys).add(" ELSE ").add(otherwise).add(" END"));
    return sql.add(" ELSE ").add(otherwise).add(" END");
  }
}
