package dev.headroom.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.NotAppliedException;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.StockLevel;
import dev.headroom.internal.Texts;
import dev.headroom.internal.rules.CounterKeys;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongConsumer;

/** A recount of any size, as a series of recounts whose ids follow from the import's. */
final class StockImport {
  private static final int CHUNK = 1_000;
  private static final int MAX_ID_BYTES = 230;
  private static final int MAX_TRIES = 20;

  private StockImport() {}

  static long run(
      Headroom headroom, String importId, Iterable<Line> onHand, LongConsumer progress) {
    if (Texts.checked("importId", importId).getBytes(UTF_8).length > MAX_ID_BYTES) {
      throw new IllegalArgumentException("importId must be 1 to " + MAX_ID_BYTES + " UTF-8 bytes");
    }
    requireNonNull(progress, "progress");
    Set<Long> digests = new HashSet<>();
    long done = 0;
    for (Iterator<Line> lines = requireNonNull(onHand, "onHand").iterator(); lines.hasNext(); ) {
      List<Line> chunk = new ArrayList<>(CHUNK);
      while (chunk.size() < CHUNK && lines.hasNext()) {
        Line line = requireNonNull(lines.next(), "onHand must not contain null");
        if (!digests.add(digest(line.counter()))) {
          throw new IllegalArgumentException(
              "onHand must list each item once, and line %s repeats %s"
                  .formatted(done + chunk.size() + 1, line.counter()));
        }
        chunk.add(line);
      }
      recount(headroom, importId + "#" + done / CHUNK, chunk);
      done += chunk.size();
      progress.accept(done);
    }
    return done;
  }

  /** Stands in for the item, whose key could be too long to keep a million of. */
  private static long digest(Counter counter) {
    UUID digest = UUID.nameUUIDFromBytes(CounterKeys.series(counter).bytes());
    return digest.getMostSignificantBits() ^ digest.getLeastSignificantBits();
  }

  private static void recount(Headroom headroom, String chunkId, List<Line> chunk) {
    List<Counter> counters =
        Lines.ofStock("importStock", chunk).bySeries().values().stream()
            .map(Line::counter)
            .toList();
    // A restock between the read and the write is a recorded rejection, so each try has its own id.
    for (int attempt = 0; attempt < MAX_TRIES; attempt++) {
      Map<Counter, StockLevel> levels = headroom.levels(counters);
      List<StockLevel.Count> counts =
          chunk.stream()
              .map(l -> requireNonNull(levels.get(l.counter())).counted(l.amount()))
              .toList();
      Outcome outcome = headroom.recount(chunkId + "." + attempt, counts);
      if (!(outcome instanceof Outcome.Rejected no && no.reason() == Reason.STALE_LEVEL)) {
        outcome.orThrow();
        return;
      }
    }
    throw new NotAppliedException(
        "Restocks kept overtaking the chunk '" + chunkId + "'; earlier chunks stand", null);
  }
}
