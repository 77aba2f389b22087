package dev.headroom.docs.recipes;

import dev.headroom.Headroom;
import dev.headroom.Stock;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.OptionalLong;

record QuantityColumn(Connection connection, Headroom joined) {
  static final Stock WAREHOUSE = Stock.named("warehouse");

  /** Sells from wherever the item's stock is. */
  boolean sell(String orderId, String sku, long amount) throws SQLException {
    OptionalLong quantity = lockUnlessMoved(sku);
    if (quantity.isEmpty()) {
      return joined.deduct(orderId, WAREHOUSE.counter(sku).line(amount)).isApplied();
    }
    if (quantity.getAsLong() < amount) {
      return false;
    }
    store(sku, quantity.getAsLong() - amount, false);
    return true;
  }

  /** Hands the item over to Headroom, unless that has been done. */
  void move(String sku) throws SQLException {
    OptionalLong quantity = lockUnlessMoved(sku);
    if (quantity.isPresent()) {
      joined.restock("move/" + sku, WAREHOUSE.counter(sku).line(quantity.getAsLong())).orThrow();
      store(sku, 0, true);
    }
  }

  private OptionalLong lockUnlessMoved(String sku) throws SQLException {
    String sql = "SELECT quantity FROM product WHERE sku = ? AND NOT moved FOR UPDATE";
    try (PreparedStatement select = connection.prepareStatement(sql)) {
      select.setString(1, sku);
      ResultSet row = select.executeQuery();
      return row.next() ? OptionalLong.of(row.getLong(1)) : OptionalLong.empty();
    }
  }

  private void store(String sku, long quantity, boolean moved) throws SQLException {
    String sql = "UPDATE product SET quantity = ?, moved = ? WHERE sku = ?";
    try (PreparedStatement update = connection.prepareStatement(sql)) {
      update.setLong(1, quantity);
      update.setBoolean(2, moved);
      update.setString(3, sku);
      update.executeUpdate();
    }
  }
}
