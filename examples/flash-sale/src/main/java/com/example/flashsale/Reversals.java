package com.example.flashsale;

import com.example.flashsale.Order.State;
import java.time.Clock;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** The outbox of charges to give back, and its worker. */
@Component
class Reversals {
  static final int MAX_ATTEMPTS = 12;
  private static final int CHUNK = 50;
  private static final Logger log = LoggerFactory.getLogger(Reversals.class);

  private final JdbcClient jdbc;
  private final Orders orders;
  private final PaymentGateway gateway;
  private final Clock clock;
  private final Sale sale;

  Reversals(JdbcClient jdbc, Orders orders, PaymentGateway gateway, Clock clock, Sale sale) {
    this.jdbc = jdbc;
    this.orders = orders;
    this.gateway = gateway;
    this.clock = clock;
    this.sale = sale;
  }

  record Job(String orderId, int attempts) {}

  /** Joins the transaction that found the shortage. */
  void enqueue(List<String> orderIds) {
    jdbc.sql(
            """
      INSERT INTO reversal_outbox (order_id, attempts, due_at)
      SELECT id, 0, :now FROM sale_order WHERE id IN (:ids)""")
        .param("now", clock.millis())
        .param("ids", orderIds)
        .update();
  }

  /** A job is deleted last and each step can be repeated, so a crash loses nothing. */
  @Scheduled(initialDelayString = "${sale.tick}", fixedDelayString = "${sale.tick}")
  void work() {
    List<Job> due =
        jdbc.sql("SELECT * FROM reversal_outbox WHERE due_at <= ? ORDER BY due_at LIMIT ?")
            .params(clock.millis(), CHUNK)
            .query((row, n) -> new Job(row.getString("order_id"), row.getInt("attempts")))
            .list();
    for (Job job : due) {
      try {
        gateway.reverse(job.orderId());
        orders.move(job.orderId(), State.REVERSING, State.REVERSED, null);
        jdbc.sql("DELETE FROM reversal_outbox WHERE order_id = ?").param(job.orderId()).update();
      } catch (RuntimeException e) {
        backOff(job, e);
      }
    }
  }

  /** Doubles the pause each time. A job that runs out of attempts stays, for a person to see. */
  private void backOff(Job job, RuntimeException failure) {
    int attempts = job.attempts() + 1;
    Long dueAt = null;
    if (attempts < MAX_ATTEMPTS) {
      dueAt = clock.millis() + (sale.retryAfter().toMillis() << job.attempts());
      log.warn("Will try again to reverse {}: {}", job.orderId(), failure.toString());
    } else {
      log.error("Gave up reversing {}; the buyer is still charged", job.orderId(), failure);
    }
    jdbc.sql("UPDATE reversal_outbox SET attempts = ?, due_at = ? WHERE order_id = ?")
        .param(attempts)
        .param(dueAt)
        .param(job.orderId())
        .update();
  }
}
