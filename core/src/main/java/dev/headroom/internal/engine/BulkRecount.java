package dev.headroom.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.StockLevel.Count;
import dev.headroom.internal.Texts;
import dev.headroom.spi.CounterId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** A recount of any size, as a series of recounts whose ids follow from its own. */
public final class BulkRecount {
  static final int CHUNK = 1_000;
  private static final int MAX_ID_BYTES = 230;

  private final Headroom headroom;
  private final String bulkId;
  private final Consumer<Counter> stale;

  public BulkRecount(Headroom headroom, String bulkId, Consumer<Counter> stale) {
    if (Texts.checked("bulkId", bulkId).getBytes(UTF_8).length > MAX_ID_BYTES) {
      throw new IllegalArgumentException("bulkId must be 1 to " + MAX_ID_BYTES + " UTF-8 bytes");
    }
    this.headroom = headroom;
    this.bulkId = bulkId;
    this.stale = requireNonNull(stale, "stale");
  }

  public long run(Iterable<Count> all, LongConsumer progress) {
    Iterator<Count> counts = requireNonNull(all, "counts").iterator();
    requireNonNull(progress, "progress");
    Set<Long> digests = new HashSet<>();
    long read = 0;
    long counted = 0;
    while (counts.hasNext()) {
      List<Count> chunk = new ArrayList<>(CHUNK);
      while (chunk.size() < CHUNK && counts.hasNext()) {
        Count count = requireNonNull(counts.next(), "counts must not contain null");
        if (!digests.add(digest(counterOf(count)))) {
          throw new IllegalArgumentException(
              "Each item must be listed once, and number %s repeats %s"
                  .formatted(read + chunk.size() + 1, counterOf(count)));
        }
        chunk.add(count);
      }
      counted += recount(bulkId + "#" + read / CHUNK, chunk);
      read += chunk.size();
      progress.accept(read);
    }
    return counted;
  }

  /** A digest takes the place of the item, because a million long keys would fill the heap. */
  private static long digest(Counter counter) {
    String text =
        CounterId.seriesOf("", counter).text() + counter.lotName().map(lot -> "/" + lot).orElse("");
    UUID digest = UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
    return digest.getMostSignificantBits() ^ digest.getLeastSignificantBits();
  }

  /**
   * A rejection is recorded under its id. So each further try has a new id, and omits the stale
   * items.
   */
  private int recount(String chunkId, List<Count> chunk) {
    List<Count> rest = chunk;
    for (int attempt = 0; !rest.isEmpty(); attempt++) {
      Outcome outcome = headroom.recount(chunkId + "." + attempt, rest);
      if (!(outcome instanceof Outcome.Rejected no && no.reason() == Reason.STALE_LEVEL)) {
        outcome.orThrow();
        break;
      }
      Set<Counter> fresh = stillFresh(no, chunkId + "." + (attempt + 1), rest);
      rest.stream().map(BulkRecount::counterOf).filter(c -> !fresh.contains(c)).forEach(stale);
      rest = rest.stream().filter(count -> fresh.contains(counterOf(count))).toList();
    }
    return rest.size();
  }

  /** Returns the counters for the next try: those that the rejection does not name. */
  private Set<Counter> stillFresh(Outcome.Rejected rejection, String nextId, List<Count> counts) {
    Set<Counter> fresh = new HashSet<>();
    if (rejection.shortfalls().isEmpty()) {
      // A verdict of format 2 names none.
      headroom
          .request(nextId)
          .ifPresent(next -> next.lines().forEach(line -> fresh.add(line.counter())));
    } else {
      counts.forEach(count -> fresh.add(counterOf(count)));
      rejection.shortfalls().forEach(shortfall -> fresh.remove(shortfall.counter()));
    }
    return fresh;
  }

  private static Counter counterOf(Count count) {
    return count.level().counter();
  }
}
