package dev.headroom.internal.maintenance;

import dev.headroom.internal.Damage;
import dev.headroom.internal.format.FeedFormat;
import dev.headroom.internal.format.FollowerFormat;
import dev.headroom.internal.format.IndexFormat;
import dev.headroom.internal.format.PendingFormat;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.format.StockFormat;
import dev.headroom.internal.scan.Scans;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the rows that cannot be read: requests, the rows of the feed and of the indexes, and the
 * side rows of items. Damaged history is a drift of its counter.
 */
final class DamageAudit {
  private static final int MAX_REPORTED = 1_000;

  private final List<String> found = new ArrayList<>();

  List<String> found() {
    return List.copyOf(found);
  }

  /** Checks all but the requests and their links, which {@link HoldAudit} reads and passes on. */
  void checkTenant(Scans scans, String tenant) {
    for (LedgerKey.Kind kind :
        List.of(
            LedgerKey.Kind.ALL_FEEDS,
            LedgerKey.Kind.FOLLOWER,
            LedgerKey.Kind.FEED,
            LedgerKey.Kind.MOVED,
            LedgerKey.Kind.REJECTIONS,
            LedgerKey.Kind.STOCK,
            LedgerKey.Kind.TAKERS,
            LedgerKey.Kind.PENDING)) {
      scans.ledger(kind, tenant, this::check);
    }
  }

  void check(List<LedgerRow> rows) {
    for (LedgerRow row : rows) {
      try {
        if (!(row instanceof LedgerRow.Other && FeedFormat.isGap(row))
            && found.size() < MAX_REPORTED) {
          var unused = read(row);
        }
      } catch (Damage damage) {
        found.add(String.valueOf(damage.getMessage()));
      }
    }
  }

  private static Object read(LedgerRow row) {
    return switch (row.key().kind()) {
      case ALL_FEEDS -> FeedFormat.targetOf(row);
      case FOLLOWER -> FollowerFormat.read(row);
      case FEED -> FeedFormat.decode(row);
      case MOVED -> IndexFormat.movedBy(row);
      case REJECTIONS -> IndexFormat.rejections(row);
      case STOCK -> StockFormat.read(row);
      case TAKERS -> IndexFormat.takers(row);
      case PENDING -> PendingFormat.read(row);
      case REQUEST ->
          row instanceof LedgerRow.OfRequest request
              ? RequestFormat.decode(request)
              : IndexFormat.links(row);
      case HISTORY -> row;
    };
  }
}
