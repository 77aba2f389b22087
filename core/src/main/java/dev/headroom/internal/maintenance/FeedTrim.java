package dev.headroom.internal.maintenance;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.internal.feed.Publisher;
import dev.headroom.internal.format.FeedFormat;
import dev.headroom.internal.scan.Scans;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.StoreTransaction;
import java.util.List;

/**
 * Retention for the feeds. A mark stays in place of the last row removed, for a reader who comes
 * late.
 */
record FeedTrim(Publisher publisher, long cutoff) {

  /** It must come before any history of the queue's tenants is removed. */
  void trim(String tenant) {
    boolean sharded = publisher.chores().store().isSharded();
    if (publisher.ownerFor(tenant).equals(tenant)) {
      publisher.giveUpBefore(tenant, cutoff);
    }
    if (tenant.isEmpty() && !sharded) {
      trim(FeedFormat.ofAll(0));
    }
    trim(FeedFormat.ofTenant(tenant, 0));
  }

  private void trim(LedgerKey feed) {
    for (boolean more = true; more; ) {
      List<LedgerRow> old =
          publisher
              .chores()
              .scans()
              .read(reader -> reader.scanLedger(feed, false, Scans.CHUNK))
              .rows()
              .stream()
              .takeWhile(row -> row.writtenAt() < cutoff)
              .toList();
      more = old.size() > 1 || (old.size() == 1 && !FeedFormat.isLost(old.get(0)));
      if (more) {
        publisher.chores().run(tx -> replace(tx, old));
      }
    }
  }

  @CanIgnoreReturnValue
  private static boolean replace(StoreTransaction tx, List<LedgerRow> old) {
    LedgerRow last = old.get(old.size() - 1);
    if (old.size() > 1) {
      tx.deleteLedger(old.subList(0, old.size() - 1));
    }
    tx.putLedger(List.of(FeedFormat.lost(last.key(), last.writtenAt())));
    return true;
  }
}
