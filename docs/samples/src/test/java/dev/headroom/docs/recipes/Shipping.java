package dev.headroom.docs.recipes;

import dev.headroom.Counter;
import dev.headroom.Draw;
import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.Stock;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Collectors;

record Shipping(Headroom headroom, List<Stock> nearestFirst) {
  /** Takes the whole order or throws, and returns what each warehouse is to send. */
  Map<String, List<Line>> place(String orderId, SortedMap<String, Integer> quantities) {
    List<Draw> draws =
        quantities.entrySet().stream()
            .map(item -> Draw.of(item.getValue()).from(everywhere(item.getKey())))
            .toList();
    return headroom.deduct(orderId, draws).orThrow().movements().stream()
        .map(movement -> movement.counter().line(movement.usedChange()))
        .collect(Collectors.groupingBy(line -> line.counter().name()));
  }

  private List<Counter> everywhere(String sku) {
    return nearestFirst.stream().map(warehouse -> warehouse.counter(sku)).toList();
  }
}
