package dev.headroom.jdbi.internal.migration;

import static java.math.BigDecimal.ZERO;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.internal.Damage;
import dev.headroom.internal.Micros;
import dev.headroom.internal.Slices;
import dev.headroom.internal.format.DetailsFormat;
import dev.headroom.internal.format.StockFormat;
import dev.headroom.internal.model.Debt;
import dev.headroom.internal.model.Details;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.model.State;
import dev.headroom.jdbi.internal.dialect.Restoring;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.LedgerKey;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Turns the shortages of format 2 into debts. A request of that format knows only the number of its
 * shortage, so each shortage becomes one debt of that number. {@link OpenShortage} splits the one
 * that is still owed. An item is converted under its lock, and once, so instances that start
 * together take turns.
 */
public final class OldBackorders {
  /** Stays in headroom_schema until all are converted. */
  public static final int MARK = -2;

  private static final int AT_ONCE = 200;
  private static final int PAGES_AT_ONCE = 25;
  private static final Pattern SHORTAGES = Pattern.compile("\"shortages\":(\\d+)");
  private static final Pattern FILL =
      Pattern.compile("\\{\"shortage\":(\\d+),\"until\":(\\d+),\"amount\":\"?([\\d.]+)");
  private static final String IS_OLD =
      "kind = 'stock' AND (used_amount > limit_amount + floor_amount OR details LIKE '%\"shortage%')"
          + " AND COALESCE(details, '') NOT LIKE '%\"nextDebt\":%'";

  private record Old(BigDecimal owed, String details) {}

  private final Statements sql;

  /** The connection must be in autocommit. */
  public OldBackorders(Connection connection) {
    sql = new Statements(connection);
  }

  public void run() throws SQLException {
    List<CounterId> items =
        sql.query(
            "SELECT tenant, counter_key FROM headroom_counter WHERE "
                + IS_OLD
                + " ORDER BY tenant, counter_key",
            row -> new CounterId(row.getString(1), new String(row.getBytes(2), UTF_8), null));
    try (Restoring unused = sql.leaveAutoCommit()) {
      for (int from = 0; from < items.size(); from += AT_ONCE) {
        List<CounterId> some = items.subList(from, Math.min(items.size(), from + AT_ONCE));
        sql.commit(() -> convert(some));
      }
    }
    sql.update("DELETE FROM headroom_schema WHERE version = " + MARK);
  }

  private boolean convert(List<CounterId> items) throws SQLException {
    List<List<?>> pages = new ArrayList<>();
    for (CounterId item : items) {
      for (Old old :
          sql.query(
              "SELECT used_amount - limit_amount - floor_amount, details FROM headroom_counter WHERE tenant = ? AND counter_key = ? AND "
                  + IS_OLD
                  + " FOR UPDATE",
              row ->
                  new Old(row.getBigDecimal(1).max(ZERO), requireNonNullElse(row.getString(2), "")),
              item.tenant(),
              item.bytes())) {
        Optional<Details> details =
            Damage.logging(
                () -> DetailsFormat.decode(CounterRow.empty(item, 0).withDetails(old.details)));
        if (details.isPresent()) {
          sql.update(
              "UPDATE headroom_counter SET details = ? WHERE tenant = ? AND counter_key = ?",
              convert(item, old, details.get(), pages),
              item.tenant(),
              item.bytes());
        }
      }
    }
    for (List<List<?>> some : Slices.of(pages, PAGES_AT_ONCE)) {
      sql.insert(
          "headroom_ledger (tenant, kind, subject, position, token, written_at, body)", some);
    }
    return true;
  }

  /** Adds the rows of the item's debts, and returns its new details. */
  private String convert(CounterId item, Old old, Details details, List<List<?>> rows)
      throws SQLException {
    Matcher ended = SHORTAGES.matcher(old.details);
    long present = ended.find() ? Long.parseLong(ended.group(1)) : 0;
    SortedMap<Long, Debt> debts = new TreeMap<>();
    debts.put(present, new Debt(present, false, "", old.owed, List.of()));
    long latest = 0;
    for (MatchResult fill : FILL.matcher(old.details).results().toList()) {
      long number = Long.parseLong(fill.group(1)) - LotInfo.OWED;
      long lot = Long.parseLong(fill.group(2));
      Debt debt = debts.getOrDefault(number, new Debt(number, false, "", ZERO, List.of()));
      debts.put(number, debt.plus(lot, new BigDecimal(fill.group(3))));
      latest = lot == LotInfo.UNDATED ? latest : Math.max(latest, lot);
    }

    List<Debt> all = new ArrayList<>(debts.headMap(present).values());
    all.addAll(new OpenShortage(sql, item, requireNonNull(debts.get(present))).split());
    long next = all.get(all.size() - 1).number() + 1;
    List<Part> heldCovers =
        all.stream().filter(Debt::held).map(Debt::covers).reduce(List.of(), Part::plus);
    long now = Micros.of(Instant.now());
    all.stream()
        .filter(debt -> !debt.isEmpty())
        .collect(Collectors.groupingBy(debt -> debt.number() / Debt.PER_PAGE))
        .forEach(
            (number, page) -> {
              LedgerKey key = StockFormat.debtsKey(item, number);
              rows.add(
                  List.of(
                      item.tenant(),
                      key.kind().letter(),
                      item.bytes(),
                      key.position(),
                      key.attempt(),
                      now,
                      StockFormat.encodeDebts(page)));
            });
    State state = new State(false, latest, 0, 0, present, next, old.owed, 0, false);
    Details.OfStock stock = new Details.OfStock(Map.of(), heldCovers, null);
    return DetailsFormat.encode(
        new Details(
            details.parts(),
            details.lapsedAt(),
            details.spared(),
            null,
            state,
            List.of(),
            stock,
            null));
  }
}
