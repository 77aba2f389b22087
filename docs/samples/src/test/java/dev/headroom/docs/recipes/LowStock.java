package dev.headroom.docs.recipes;

import dev.headroom.Balance;
import dev.headroom.Change;
import dev.headroom.Counter;
import dev.headroom.CursorExpiredException;
import dev.headroom.Headroom;
import dev.headroom.Movement;
import dev.headroom.Stock;
import dev.headroom.StockLevel;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Consumer;

record LowStock(Headroom headroom, Stock stock, BigDecimal threshold, Consumer<Event> publish) {
  /** An event that is published again has the same id. */
  record Event(String id, String sku, BigDecimal available) {}

  /** Publishes the events of the next changes, and returns the cursor to store. */
  String poll(String cursor) {
    String last = cursor;
    try {
      for (Change change : headroom.changes(cursor, 1_000)) {
        for (Movement movement : change.movements()) {
          if (isOfThisStock(movement.counter()) && hasFallenLow(movement)) {
            publish(change.cursor(), movement.counter(), movement.balance());
          }
        }
        last = change.cursor();
      }
    } catch (CursorExpiredException gap) {
      last = gap.resumeAfter();
      publishAllThatAreLow(last);
    }
    return last;
  }

  private boolean isOfThisStock(Counter counter) {
    return counter.equals(stock.counter(counter.key()));
  }

  private boolean hasFallenLow(Movement movement) {
    BigDecimal after = movement.balance().limit().subtract(movement.balance().used());
    BigDecimal before = after.add(movement.usedChange()).subtract(movement.limitChange());
    return before.compareTo(threshold) > 0 && after.compareTo(threshold) <= 0;
  }

  private void publishAllThatAreLow(String cursor) {
    List<StockLevel> page = headroom.listAtOrBelow(stock, threshold, "", 1_000);
    while (!page.isEmpty()) {
      page.forEach(level -> publish(cursor, level.counter(), level.balance()));
      String lastKey = page.get(page.size() - 1).counter().key();
      page = headroom.listAtOrBelow(stock, threshold, lastKey, 1_000);
    }
  }

  private void publish(String cursor, Counter item, Balance balance) {
    publish.accept(new Event(cursor + "/" + item.key(), item.key(), balance.available()));
  }
}
