package dev.headroom.docs.recipes;

import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.Stock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.StreamSupport;

record ErpCount(Headroom headroom, Stock warehouse) {
  /** One row of the export. Headroom took the unshipped units off when they were sold. */
  record Row(String sku, long onShelf, long soldButNotShipped) {}

  /** Returns the items that were left alone, because they have been recounted since. */
  List<String> apply(Instant countedAt, Iterable<Row> rows, LongConsumer progress) {
    Iterable<Line> onHand =
        () -> StreamSupport.stream(rows.spliterator(), false).map(this::onHand).iterator();
    List<String> skipped = new ArrayList<>();
    String id = "erp/" + warehouse.name() + "/" + countedAt;
    headroom.recountAll(id, onHand, countedAt, item -> skipped.add(item.key()), progress);
    return skipped;
  }

  private Line onHand(Row row) {
    return warehouse.counter(row.sku()).line(Math.max(0, row.onShelf() - row.soldButNotShipped()));
  }
}
