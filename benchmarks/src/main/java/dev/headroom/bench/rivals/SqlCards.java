package dev.headroom.bench.rivals;

import dev.headroom.bench.servers.Jdbc;
import dev.headroom.bench.servers.Sandbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.OptionalLong;

/**
 * Four limits of a card in three statements. A conditional UPDATE of the card's row keeps the day
 * and the month, and locks the card. One read of a covering index then gives both rolling sums.
 */
public final class SqlCards extends Transactions {
  public static final Rival RIVAL =
      Rival.of("sql-cards", (site, shelf) -> new SqlCards(site.sandbox(), shelf));

  private static final long HOUR = Duration.ofHours(1).toMillis();

  /** MySQL assigns from left to right, so the amounts come before the day and the month. */
  private static final String CALENDAR_LIMITS =
      """
      UPDATE card SET day_used = CASE WHEN day_no = ? THEN day_used ELSE 0 END + ?,
        month_used = CASE WHEN month_no = ? THEN month_used ELSE 0 END + ?, day_no = ?, month_no = ?
      WHERE id = ? AND CASE WHEN day_no = ? THEN day_used ELSE 0 END + ? <= quota
        AND CASE WHEN month_no = ? THEN month_used ELSE 0 END + ? <= quota""";

  private static final String ROLLING_SUMS =
      """
      SELECT COALESCE(SUM(amount), 0), COUNT(CASE WHEN paid_at > ? THEN 1 END)
      FROM payment WHERE card = ? AND paid_at > ? AND amount > 0""";

  private final ZoneOffset zone = Midday.zone();
  private final long limit;

  private SqlCards(Sandbox database, Shelf shelf) throws SQLException {
    super(database);
    this.limit = shelf.units();
    database.execute(
        "CREATE TABLE card (id INT PRIMARY KEY, quota BIGINT NOT NULL, day_no INT NOT NULL,"
            + " day_used BIGINT NOT NULL, month_no INT NOT NULL, month_used BIGINT NOT NULL)");
    database.execute(
        "CREATE TABLE payment (id %s PRIMARY KEY, card INT NOT NULL, paid_at BIGINT NOT NULL, amount BIGINT NOT NULL)"
            .formatted(database.engine().idType()));
    database.execute("CREATE INDEX payment_recent ON payment (card, paid_at, amount)");
    database.insert("card", shelf.items(), card -> card + ", " + limit + ", 0, 0, 0, 0");
  }

  @Override
  Answer attempt(Connection connection, String id, int[] items) throws SQLException {
    int card = items[0];
    int amount = Goods.amountOf(id);
    LocalDate today = LocalDate.now(zone);
    long day = today.toEpochDay();
    long month = today.getLong(ChronoField.PROLEPTIC_MONTH);
    if (Jdbc.update(
            connection,
            CALENDAR_LIMITS,
            day,
            amount,
            month,
            amount,
            day,
            month,
            card,
            day,
            amount,
            month,
            amount)
        == 0) {
      return Answer.REJECTED;
    }
    // The transaction's snapshot begins here, under the card's lock.
    long now = System.currentTimeMillis();
    long[] sums = Jdbc.numbers(connection, ROLLING_SUMS, now - HOUR, card, now - 24 * HOUR);
    if (sums[0] + amount > limit || sums[1] + 1 > limit) {
      return Answer.REJECTED;
    }
    record(connection, id, card, amount);
    return Answer.APPLIED;
  }

  @Override
  void recordRejection(Connection connection, String id, int[] items) throws SQLException {
    record(connection, id, items[0], 0);
  }

  private static void record(Connection connection, String id, int card, int amount)
      throws SQLException {
    Jdbc.update(
        connection,
        "INSERT INTO payment VALUES (?, ?, ?, ?)",
        id,
        card,
        System.currentTimeMillis(),
        amount);
  }

  @Override
  public Totals totals() throws SQLException {
    return new Totals(
        database.number("SELECT SUM(day_used + month_used) FROM card")
            + database.number("SELECT SUM(amount + 1) FROM payment WHERE amount > 0"),
        OptionalLong.of(database.count("payment")),
        0);
  }
}
