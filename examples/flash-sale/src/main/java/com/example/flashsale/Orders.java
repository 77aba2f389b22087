package com.example.flashsale;

import com.example.flashsale.Order.State;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** Each change of state names the state that it leaves, so only one of two racing callers wins. */
@Repository
class Orders {
  private final JdbcClient jdbc;
  private final JsonMapper json;
  private final Clock clock;
  private final Sale sale;

  Orders(JdbcClient jdbc, JsonMapper json, Clock clock, Sale sale) {
    this.jdbc = jdbc;
    this.json = json;
    this.clock = clock;
    this.sale = sale;
  }

  record Payment(Order order, String card) {}

  /** Returns the order that now stands under the id: this one, or an earlier one. */
  Order insertIfAbsent(Order order) {
    try {
      jdbc.sql(
              """
              INSERT INTO sale_order (id, buyer, items, points, amount, take_stock, state)
              VALUES (?, ?, ?, ?, ?, ?, ?)""")
          .params(
              order.id(),
              order.buyer(),
              json.writeValueAsString(order.items()),
              order.points(),
              order.amount(),
              order.takeStock().name(),
              order.state().name())
          .update();
      return order;
    } catch (DuplicateKeyException e) {
      return get(order.id());
    }
  }

  Optional<Order> find(String id) {
    return jdbc.sql("SELECT * FROM sale_order WHERE id = ?")
        .param(id)
        .query((row, n) -> order(row))
        .optional();
  }

  Order get(String id) {
    return find(id).orElseThrow();
  }

  boolean move(String id, State from, State to, @Nullable String reason) {
    return jdbc.sql(
                """
                UPDATE sale_order SET state = ?, reason = COALESCE(?, reason), due_at = NULL
                WHERE id = ? AND state = ?""")
            .param(to.name())
            .param(reason)
            .params(id, from.name())
            .update()
        == 1;
  }

  /** They stay due until {@link #finish}, so that a crash before that loses no points. */
  void markPaid(List<String> ids) {
    endPayments(
        ids,
        jdbc.sql("UPDATE sale_order SET state = 'PAID' WHERE id IN (:ids) AND state = 'PAYING'"));
  }

  void markReversing(List<String> ids, String reason) {
    endPayments(
        ids,
        jdbc.sql(
                """
      UPDATE sale_order SET state = 'REVERSING', reason = :reason, due_at = NULL
      WHERE id IN (:ids) AND state = 'PAYING'""")
            .param("reason", reason));
  }

  /** Throws if a racing caller has ended one. Headroom then fails that order's call alone. */
  private static void endPayments(List<String> ids, JdbcClient.StatementSpec update) {
    if (update.param("ids", ids).update() != ids.size()) {
      throw new IllegalStateException("One of these orders is no longer being paid: " + ids);
    }
  }

  void finish(List<String> ids) {
    jdbc.sql("UPDATE sale_order SET due_at = NULL WHERE id IN (:ids)").param("ids", ids).update();
  }

  boolean startPayment(String id, String card) {
    return jdbc.sql(
                """
                UPDATE sale_order SET state = 'PAYING', card = ?, due_at = ?
                WHERE id = ? AND state = 'PLACED'""")
            .params(card, nextTry(), id)
            .update()
        == 1;
  }

  List<Payment> duePayments(int max) {
    return jdbc.sql("SELECT * FROM sale_order WHERE due_at <= ? ORDER BY due_at LIMIT ?")
        .params(clock.millis(), max)
        .query((row, n) -> new Payment(order(row), row.getString("card")))
        .list();
  }

  void postponePayment(String id) {
    jdbc.sql("UPDATE sale_order SET due_at = ? WHERE id = ? AND due_at IS NOT NULL")
        .params(nextTry(), id)
        .update();
  }

  private long nextTry() {
    return clock.millis() + sale.retryAfter().toMillis();
  }

  private Order order(ResultSet row) throws SQLException {
    return new Order(
        row.getString("id"),
        row.getString("buyer"),
        json.readValue(row.getString("items"), new TypeReference<Map<String, Integer>>() {}),
        row.getLong("points"),
        row.getLong("amount"),
        Sale.TakeStock.valueOf(row.getString("take_stock")),
        State.valueOf(row.getString("state")),
        row.getString("reason"));
  }
}
