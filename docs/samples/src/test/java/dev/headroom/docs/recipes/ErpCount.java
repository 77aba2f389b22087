package dev.headroom.docs.recipes;

import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.Stock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

record ErpCount(Headroom headroom, Stock warehouse) {
  /** One row of the export. Headroom took the unshipped units off when they were sold. */
  record Row(String sku, long onShelf, long soldButNotShipped) {}

  /** Returns the items that were left alone: those on backorder, and those recounted since. */
  List<String> apply(Instant countedAt, Iterable<Row> rows, LongConsumer progress) {
    List<String> skipped = new ArrayList<>();
    Iterable<Line> onHand =
        () ->
            StreamSupport.stream(rows.spliterator(), false)
                .flatMap(row -> onHand(row, skipped))
                .iterator();
    String id = "erp/" + warehouse.name() + "/" + countedAt;
    headroom.recountAll(id, onHand, countedAt, item -> skipped.add(item.key()), progress);
    return skipped;
  }

  private Stream<Line> onHand(Row row, List<String> skipped) {
    long onHand = row.onShelf() - row.soldButNotShipped();
    if (onHand < 0) {
      skipped.add(row.sku());
      return Stream.empty();
    }
    return Stream.of(warehouse.counter(row.sku()).line(onHand));
  }
}
