package dev.headroom.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.StockLevel;
import dev.headroom.internal.Micros;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Pairs each line of a snapshot with its item's level at that time, reading a chunk at a time. */
public record PastCounts(Headroom headroom, Instant asOf, Iterable<Line> onHand)
    implements Iterable<StockLevel.Count> {
  public PastCounts {
    asOf = Micros.checked("asOf", asOf);
    requireNonNull(onHand, "onHand");
  }

  @Override
  public Iterator<StockLevel.Count> iterator() {
    Iterator<Line> lines = onHand.iterator();
    return Stream.generate(() -> nextChunk(lines))
        .takeWhile(chunk -> !chunk.isEmpty())
        .flatMap(List::stream)
        .iterator();
  }

  private List<StockLevel.Count> nextChunk(Iterator<Line> lines) {
    List<Line> chunk = new ArrayList<>();
    while (chunk.size() < BulkRecount.CHUNK && lines.hasNext()) {
      chunk.add(requireNonNull(lines.next(), "onHand must not contain null"));
    }
    Map<Counter, StockLevel> levels =
        headroom.levels(chunk.stream().map(Line::counter).toList(), asOf);
    return chunk.stream()
        .map(line -> requireNonNull(levels.get(line.counter())).counted(line.amount()))
        .toList();
  }
}
