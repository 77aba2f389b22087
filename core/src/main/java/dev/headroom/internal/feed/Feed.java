package dev.headroom.internal.feed;

import dev.headroom.Change;
import dev.headroom.Counter;
import dev.headroom.CursorExpiredException;
import dev.headroom.Movement;
import dev.headroom.internal.Cursors;
import dev.headroom.internal.Damage;
import dev.headroom.internal.Micros;
import dev.headroom.internal.TenantNames;
import dev.headroom.internal.format.FeedFormat;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Published;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.plan.Outcomes;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads one feed's changes by cursor, and has new ones published when it gets to the end.
 *
 * @param publisher what fills it
 * @param key a key before its rows
 */
public record Feed(Publisher publisher, LedgerKey key) {
  /** A row has up to 256 changes, and may have only one. */
  private static final int FIRST_ROWS = 4;

  private static final int MAX_ROWS = 32;

  /** A change may have 5,000 movements, so the number of changes does not bound a page. */
  private static final int MAX_MOVEMENTS = 50_000;

  /**
   * A parsed cursor. Reading continues in the row at this position, with the first change at this
   * place or a later one. The token is that of the row last read, or 0.
   */
  private record Place(long position, int place, int token) {}

  public static Feed ofTenant(Publisher publisher, String tenant) {
    return new Feed(publisher, FeedFormat.ofTenant(tenant, 0));
  }

  public static Feed ofAll(Publisher publisher) {
    if (publisher.transactions().store().isSharded()) {
      throw new IllegalStateException(
          "No one feed covers shards. Follow each tenant's, with tenant(name).changes(after, max)");
    }
    return new Feed(publisher, FeedFormat.ofAll(0));
  }

  /** Returns the tenant that owns the queue from which this feed is filled. */
  String owner() {
    return publisher.ownerFor(key.subject().tenant());
  }

  public List<Change> read(String after, int max) {
    return new PageReader(after, max).run();
  }

  /** Returns the cursor after all that has been committed. */
  public String latestCursor() {
    long last = publisher.publishAll(owner());
    List<LedgerRow> row = rowAt(last);
    return cursorOf(new Place(last + 1, 0, row.isEmpty() ? 0 : FeedFormat.tokenOf(row.get(0))));
  }

  private List<LedgerRow> rowAt(long position) {
    return publisher.read(reader -> reader.ledgerRows(List.of(publisher.rowAt(owner(), position))));
  }

  void checkCursor(String cursor) {
    Place unused = placeOf(cursor);
  }

  private Place placeOf(String cursor) {
    return Cursors.parse(cursor, 4, this::placeOf).orElse(new Place(0, 0, 0));
  }

  private Place placeOf(String[] cursor) {
    Place place =
        new Place(
            Long.parseUnsignedLong(cursor[0]),
            Integer.parseUnsignedInt(cursor[1]),
            cursor.length > 3 ? Integer.parseInt(cursor[3], 16) : 0);
    if (!cursor[2].equals(feedTag())) {
      throw new IllegalArgumentException(
          "after is a cursor of another feed. Each tenant has a feed, and one more covers all");
    }
    return place;
  }

  private String cursorOf(Place place) {
    return Cursors.of(place.position, place.place, feedTag(), Integer.toHexString(place.token));
  }

  /** Marks this feed's cursors, since a cursor of another feed would silently skip changes. */
  private String feedTag() {
    return Integer.toHexString((key.kind().letter() + key.subject().tenant()).hashCode());
  }

  private final class PageReader {

    private final List<Change> changes = new ArrayList<>();
    private final String after;
    private final int max;
    private final long now = publisher.settings().now();
    private final Map<CounterId, Counter> counters = new HashMap<>();
    private Place next;
    private int movements;
    private boolean reachedGap;

    PageReader(String after, int max) {
      Cursors.checkMax(max);
      this.after = after;
      this.max = max;
      next = placeOf(after);
    }

    List<Change> run() {
      checkNotAhead();
      Publisher.Front front = publisher.front(owner());
      if (front.last() >= next.position) {
        read();
      }
      for (boolean isAll = front.isEmpty(); !isAll && wantsMore(); ) {
        isAll = publisher.publish(owner());
        read();
      }
      return changes;
    }

    /**
     * Detects a restore. The cursor's position then does not exist yet, or has a row with another
     * token.
     */
    private void checkNotAhead() {
      long position = next.place > 0 ? next.position : next.position - 1;
      if (position <= 0) {
        return;
      }
      List<LedgerRow> row = rowAt(position);
      int token = row.isEmpty() ? 0 : FeedFormat.tokenOf(row.get(0));
      boolean isAnother = token != 0 && next.token != 0 && token != next.token;
      if (row.isEmpty() || isAnother) {
        long last = publisher.read(reader -> publisher.head(reader, owner())).last();
        if (isAnother || position > last) {
          throw new CursorExpiredException(
              "The cursor '%s' is ahead of what this feed has kept: the database was restored, or is another one"
                  .formatted(after),
              cursorOf(new Place(last + 1, 0, 0)),
              null);
        }
      }
    }

    private boolean wantsMore() {
      return changes.size() < max && movements < MAX_MOVEMENTS && !reachedGap;
    }

    private void read() {
      boolean more = true;
      for (int size = FIRST_ROWS; more && wantsMore(); size = Math.min(2 * size, MAX_ROWS)) {
        int wanted = size;
        LedgerRow.Chunk chunk =
            publisher.read(
                reader ->
                    reader.scanLedger(key.at(next.position - 1, Long.MAX_VALUE), false, wanted));
        List<LedgerRow> rows =
            key.kind() == LedgerKey.Kind.FEED ? chunk.rows() : targetsOf(chunk.rows());
        for (int i = 0; i < rows.size() && wantsMore(); i++) {
          read(rows.get(i));
        }
        more = !chunk.isLast();
      }
    }

    /**
     * Returns the tenants' rows that the pointers name. A gap or a damaged pointer is returned as
     * it is.
     */
    private List<LedgerRow> targetsOf(List<LedgerRow> pointers) {
      Map<Long, LedgerKey> keys = new LinkedHashMap<>();
      for (LedgerRow pointer : pointers) {
        Damage.ignoring(() -> FeedFormat.targetOf(pointer))
            .ifPresent(target -> keys.put(target.position(), target));
      }
      Map<Long, LedgerRow> targets = new HashMap<>();
      publisher
          .read(reader -> reader.ledgerRows(List.copyOf(keys.values())))
          .forEach(row -> targets.put(row.key().position(), row));
      List<LedgerRow> rows = new ArrayList<>();
      for (LedgerRow pointer : pointers) {
        long position = pointer.key().position();
        LedgerRow target = keys.containsKey(position) ? targets.get(position) : pointer;
        rows.add(target != null ? target : placeholderFor(pointer.key()));
      }
      return rows;
    }

    /**
     * Replaces a row that was deleted after its pointer was read. If the feed now begins with a
     * mark at or after it, retention deleted it, which is a gap. Otherwise its tenant was
     * forgotten, which is not.
     */
    private LedgerRow placeholderFor(LedgerKey pointer) {
      boolean removed =
          publisher.read(reader -> reader.scanLedger(key, false, 1)).rows().stream()
              .anyMatch(
                  first ->
                      FeedFormat.isLost(first) && first.key().position() >= pointer.position());
      return removed
          ? FeedFormat.lost(pointer, 0)
          : FeedFormat.encode(pointer, 0, new FeedFormat.Content(0, List.of()));
    }

    private void read(LedgerRow row) {
      long position = row.key().position();
      FeedFormat.Content content;
      try {
        content = FeedFormat.decode(row);
      } catch (Damage damage) {
        passGap(row, damage);
        return;
      }
      Place past = new Place(position + 1, 0, content.token());
      List<Published> all = content.changes();
      Optional<String> tenant = TenantNames.given(row.key().subject().tenant());

      for (int i = 0; i < all.size() && wantsMore(); i++) {
        Published change = all.get(i);
        if (position > next.position || change.place() >= next.place) {
          movements += change.effects().size() + change.unmoved().size();
          Entry what = change.what();
          List<Movement> moved =
              change.effects().stream().map(effect -> movement(effect, change.at())).toList();
          Stream<Counter> unmoved =
              change.unmoved().stream().map(ref -> counter(ref.id(), ref.named(), change.at()));
          changes.add(
              new Change(
                  cursorOf(
                      i == all.size() - 1
                          ? past
                          : new Place(position, change.place() + 1, content.token())),
                  tenant,
                  Micros.toInstant(change.at()),
                  what.operation(),
                  what.requestId(),
                  Optional.ofNullable(what.original()),
                  moved,
                  Stream.concat(moved.stream().map(Movement::counter), unmoved).distinct().toList(),
                  Optional.ofNullable(what.note())));
        }
      }
      next = past;
    }

    /** Ends the page before a gap, so that the next call begins with it and throws. */
    private void passGap(LedgerRow row, Damage damage) {
      next = new Place(row.key().position() + 1, 0, 0);
      reachedGap = !changes.isEmpty();
      boolean isLost = FeedFormat.isLost(row);
      if (!reachedGap && !(isLost && after.isEmpty())) {
        throw new CursorExpiredException(
            (isLost ? "Retention has removed changes" : "A damaged row has lost changes")
                + " after the cursor '"
                + after
                + "'",
            cursorOf(next),
            FeedFormat.isGap(row) ? null : damage);
      }
    }

    private Movement movement(Verdict.Effect effect, long at) {
      return Outcomes.movement(counter(effect.counter(), effect.named(), at), effect);
    }

    private Counter counter(CounterId id, boolean named, long at) {
      return id.hasWindows()
          ? DefinedCounter.of(id, named, at, now)
          : counters.computeIfAbsent(id, DefinedCounter::of);
    }
  }
}
