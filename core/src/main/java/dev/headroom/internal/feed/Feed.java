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
import dev.headroom.internal.scan.Scans;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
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

  /**
   * Where to go on: at the change with this place or a later one, in the row at this position. The
   * token is that of the row last read, or 0.
   */
  private record Place(long position, int place, int token) {}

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

    private final long now = publisher.settings().now();
    private final Map<CounterId, Counter> counters = new HashMap<>();
    private Place next;
    private int movements;
    private boolean metGap;

    Reading(LedgerKey feed, String after, int max) {
      Cursors.checkMax(max);
      this.feed = feed;
      this.after = after;
      this.max = max;
      mark = Integer.toHexString((feed.kind().letter() + feed.subject().tenant()).hashCode());
      next = Cursors.parse(after, 4, this::placeOf).orElse(new Place(0, 0, 0));
    }

    private Place placeOf(String[] cursor) {
      Place place =
          new Place(
              Long.parseUnsignedLong(cursor[0]),
              Integer.parseUnsignedInt(cursor[1]),
              cursor.length > 3 ? Integer.parseInt(cursor[3], 16) : 0);
      if (!cursor[2].equals(mark)) {
        throw new IllegalArgumentException(
            "after is a cursor of another feed. Each tenant has a feed, and one more covers all");
      }
      return place;
    }

    private String cursorOf(Place place) {
      return Cursors.of(place.position, place.place, mark, Integer.toHexString(place.token));
    }

    List<Change> run(String owner) {
      checkNotAhead(owner);
      read();
      for (boolean isAll = false; !isAll && wantsMore(); ) {
        isAll = publisher.publish(owner);
        read();
      }
      return changes;
    }

    /** After a restore, the cursor's position is not yet given out, or is another row's. */
    private void checkNotAhead(String owner) {
      long position = next.place > 0 ? next.position : next.position - 1;
      if (position <= 0) {
        return;
      }
      List<LedgerRow> row =
          scans.read(reader -> reader.ledgerRows(List.of(publisher.rowAt(owner, position))));
      int token = row.isEmpty() ? 0 : FeedFormat.tokenOf(row.get(0));
      boolean isAnother = token != 0 && next.token != 0 && token != next.token;
      if (row.isEmpty() || isAnother) {
        long last = scans.read(reader -> publisher.head(reader, owner)).last();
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

    /** A pointer that is a gap or is damaged stands for itself. */
    private List<LedgerRow> follow(List<LedgerRow> pointers) {
      Map<Long, LedgerKey> keys = new LinkedHashMap<>();
      for (LedgerRow pointer : pointers) {
        Damage.ignoring(() -> FeedFormat.targetOf(pointer))
            .ifPresent(key -> keys.put(key.position(), key));
      }
      Map<Long, LedgerRow> targets = new HashMap<>();
      scans
          .read(reader -> reader.ledgerRows(List.copyOf(keys.values())))
          .forEach(row -> targets.put(row.key().position(), row));
      List<LedgerRow> rows = new ArrayList<>();
      for (LedgerRow pointer : pointers) {
        long position = pointer.key().position();
        LedgerRow target = keys.containsKey(position) ? targets.get(position) : pointer;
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
          movements += change.effects().size();
          Entry what = change.what();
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
                  change.effects().stream().map(effect -> movement(effect, change.at())).toList(),
                  Optional.ofNullable(what.note())));
        }
      }
      next = past;
    }

    /** Ends the page before a gap, so that the next call begins with it and throws. */
    private void passGap(LedgerRow row, Damage damage) {
      next = new Place(row.key().position() + 1, 0, 0);
      metGap = !changes.isEmpty();
      boolean isLost = FeedFormat.isLost(row);
      if (!metGap && !(isLost && after.isEmpty())) {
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
      CounterId id = effect.counter();
      return Outcomes.movement(
          id.hasWindows()
              ? DefinedCounter.of(id, effect.named(), at, now)
              : counters.computeIfAbsent(id, DefinedCounter::of),
          effect);
    }
  }
}
