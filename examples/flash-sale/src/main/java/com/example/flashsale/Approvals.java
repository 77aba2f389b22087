package com.example.flashsale;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.headroom.jdbi.BatchWriter;
import java.sql.Connection;
import java.util.List;
import org.springframework.stereotype.Component;

/**
 * Records approved payments in the commit that takes their stock, with a few statements for a whole
 * batch of them. Here, {@code JdbcClient} works on the batch's connection.
 */
@Component
class Approvals implements BatchWriter<Order> {
  private final Orders orders;
  private final Reversals reversals;

  Approvals(Orders orders, Reversals reversals) {
    this.orders = orders;
    this.reversals = reversals;
  }

  @Override
  public void write(Connection connection, List<Entry<Order>> applied) {
    orders.markPaid(applied.stream().map(entry -> entry.value().id()).toList());
  }

  /**
   * The buyer has been charged and something is short, so the reversal commits with the verdict.
   */
  @Override
  public void writeRejected(Connection connection, List<Entry<Order>> rejected) {
    rejected.stream()
        .collect(
            groupingBy(
                entry -> Inventory.reason(entry.outcome()).orElseThrow(),
                mapping(entry -> entry.value().id(), toList())))
        .forEach(
            (reason, ids) -> {
              orders.markReversing(ids, reason);
              reversals.enqueue(ids);
            });
  }
}
