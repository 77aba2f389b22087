package dev.headroom.internal.feed;

import dev.headroom.Change;
import dev.headroom.Counter;
import dev.headroom.CursorExpiredException;
import dev.headroom.internal.Cursors;
import dev.headroom.internal.Micros;
import dev.headroom.internal.TenantNames;
import dev.headroom.internal.format.FeedFormat;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Published;
import dev.headroom.internal.plan.Outcomes;
import dev.headroom.internal.scan.Scans;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads changes by cursor, and has new ones published when it gets to the end. */
public record Feed(Publisher publisher) {
  /** A row has up to 256 changes, and may have only one. */
  private static final int FIRST_ROWS = 4;

  private static final int MAX_ROWS = 32;

  /** A change may have 5,000 movements, so the number of changes does not bound a page. */
  private static final int MAX_MOVEMENTS = 50_000;

  /** Where to go on: at the change with this place or a later one, in the row at this position. */
  private record Place(long position, int place) {}

  public List<Change> ofTenant(String tenant, String after, int max) {
    return new Reading(FeedFormat.ofTenant(tenant, 0), after, max).run(publisher.ownerFor(tenant));
  }

  public List<Change> ofAll(String after, int max) {
    if (publisher.chores().store().isSharded()) {
      throw new IllegalStateException(
          "No one feed covers shards. Follow each tenant's, with tenant(name).changes(after, max)");
    }
    return new Reading(FeedFormat.ofAll(0), after, max).run("");
  }

  private final class Reading {
    private final Scans scans = publisher.chores().scans();
    private final List<Change> changes = new ArrayList<>();
    private final LedgerKey feed;
    private final String after;
    private final int max;

    /** Tells this feed's cursors from another's, which would skip changes unseen. */
    private final String mark;

    private Place next;
    private int movements;
    private boolean metGap;

    Reading(LedgerKey feed, String after, int max) {
      Cursors.checkMax(max);
      this.feed = feed;
      this.after = after;
      this.max = max;
      mark = Integer.toHexString((feed.kind().letter() + feed.subject().tenant()).hashCode());
      next = Cursors.parse(after, 3, this::placeOf).orElse(new Place(0, 0));
    }

    private Place placeOf(String[] cursor) {
      Place place =
          new Place(Long.parseUnsignedLong(cursor[0]), Integer.parseUnsignedInt(cursor[1]));
      if (!cursor[2].equals(mark)) {
        throw new IllegalArgumentException(
            "after is a cursor of another feed. Each tenant has a feed, and one more covers all");
      }
      return place;
    }

    private String cursorOf(Place place) {
      return Cursors.of(place.position, place.place, mark);
    }

    List<Change> run(String owner) {
      read();
      for (boolean isAll = false; !isAll && wantsMore(); ) {
        isAll = publisher.publish(owner);
        read();
      }
      return changes;
    }

    private boolean wantsMore() {
      return changes.size() < max && movements < MAX_MOVEMENTS && !metGap;
    }

    private void read() {
      boolean more = true;
      for (int size = FIRST_ROWS; more && wantsMore(); size = Math.min(2 * size, MAX_ROWS)) {
        int wanted = size;
        LedgerRow.Chunk chunk =
            scans.read(reader -> reader.scanLedger(feed.at(next.position - 1, 0), false, wanted));
        List<LedgerRow> rows =
            feed.kind() == LedgerKey.Kind.FEED ? chunk.rows() : follow(chunk.rows());
        for (int i = 0; i < rows.size() && wantsMore(); i++) {
          read(rows.get(i));
        }
        more = !chunk.isLast();
      }
    }

    private List<LedgerRow> follow(List<LedgerRow> pointers) {
      List<LedgerKey> keys =
          pointers.stream()
              .filter(row -> !FeedFormat.isLost(row))
              .map(FeedFormat::targetOf)
              .toList();
      Map<Long, LedgerRow> targets = new HashMap<>();
      scans
          .read(reader -> reader.ledgerRows(keys))
          .forEach(row -> targets.put(row.key().position(), row));
      List<LedgerRow> rows = new ArrayList<>();
      for (LedgerRow pointer : pointers) {
        LedgerRow target =
            FeedFormat.isLost(pointer) ? pointer : targets.get(pointer.key().position());
        rows.add(target != null ? target : standIn(pointer.key()));
      }
      return rows;
    }

    /**
     * A pointer's row has gone since: with its tenant or, if the feed now begins with a later mark,
     * by retention.
     */
    private LedgerRow standIn(LedgerKey pointer) {
      boolean removed =
          scans.read(reader -> reader.scanLedger(feed, false, 1)).rows().stream()
              .anyMatch(
                  first ->
                      FeedFormat.isLost(first) && first.key().position() >= pointer.position());
      return removed ? FeedFormat.lost(pointer, 0) : FeedFormat.encode(pointer, 0, List.of());
    }

    private void read(LedgerRow row) {
      long position = row.key().position();
      Place past = new Place(position + 1, 0);
      if (FeedFormat.isLost(row)) {
        metGap = !changes.isEmpty();
        if (!metGap && !after.isEmpty()) {
          throw new CursorExpiredException(after, cursorOf(past));
        }
        next = past;
        return;
      }
      List<Published> all = FeedFormat.decode(row);
      Optional<String> tenant = TenantNames.given(row.key().subject().tenant());
      Map<CounterId, Counter> counters = new HashMap<>();
      for (int i = 0; i < all.size() && wantsMore(); i++) {
        Published change = all.get(i);
        if (position > next.position || change.place() >= next.place) {
          movements += change.effects().size();
          Entry what = change.what();
          changes.add(
              new Change(
                  cursorOf(i == all.size() - 1 ? past : new Place(position, change.place() + 1)),
                  tenant,
                  Micros.toInstant(change.at()),
                  what.operation(),
                  what.requestId(),
                  Optional.ofNullable(what.original()),
                  change.effects().stream()
                      .map(
                          effect ->
                              Outcomes.movement(
                                  counters.computeIfAbsent(effect.counter(), DefinedCounter::of),
                                  effect))
                      .toList(),
                  Optional.ofNullable(what.note())));
        }
      }
      next = past;
    }
  }
}
