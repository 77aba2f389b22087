package dev.headroom.spring;

import dev.headroom.Line;
import dev.headroom.Stock;
import dev.headroom.jdbi.BatchWriter;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
class Checkout {
  static final Stock WAREHOUSE = Stock.named("warehouse");

  private final SpringHeadroom headroom;
  private final Limits limits;
  private final JdbcTemplate jdbc;

  Checkout(SpringHeadroom headroom, Limits limits, JdbcTemplate jdbc) {
    this.headroom = headroom;
    this.limits = limits;
    this.jdbc = jdbc;
  }

  // docs:start spring-checkout
  @Transactional
  public void place(String orderId, String buyer, String sku) {
    jdbc.update("INSERT INTO orders (id) VALUES (?)", orderId);
    Line unit = WAREHOUSE.counter(sku).line(1);
    Line turn = limits.get("one-per-buyer").counter(buyer).line(1);
    headroom.deduct(orderId, List.of(unit, turn)).orThrow();
  }

  // docs:end

  // docs:start spring-hot-item
  @Transactional
  public void placeHot(String orderId, String sku) {
    Line unit = WAREHOUSE.counter(sku).line(1);
    headroom.onItsOwn().reserve(orderId, Duration.ofMinutes(1), unit).orThrow();
    jdbc.update("INSERT INTO orders (id) VALUES (?)", orderId);
    headroom.confirm(orderId).orThrow();
  }

  // docs:end

  private final BatchWriter<String> orders = this::insertOrders;

  private void insertOrders(Connection connection, List<BatchWriter.Entry<String>> applied) {
    List<Object[]> rows = applied.stream().map(order -> new Object[] {order.value()}).toList();
    jdbc.batchUpdate("INSERT INTO orders (id) VALUES (?)", rows);
  }

  public void placeInBatch(String orderId, String sku) {
    headroom.with(orders, orderId).deduct(orderId, WAREHOUSE.counter(sku).line(1)).orThrow();
  }
}
