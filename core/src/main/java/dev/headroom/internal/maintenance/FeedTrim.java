package dev.headroom.internal.maintenance;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.internal.feed.Publisher;
import dev.headroom.internal.format.FeedFormat;
import dev.headroom.internal.format.PendingFormat;
import dev.headroom.internal.scan.Scans;
import dev.headroom.spi.Edit;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.StoreTransaction;
import java.util.List;

/**
 * Retention for the feeds. A mark stays in place of the last row removed, for a reader who comes
 * late.
 */
final class FeedTrim {
  private final Publisher publisher;
  private final long cutoff;

  /** A tenant's row stays as long as its pointer, which is found only through that row. */
  private long lastPosition = Long.MAX_VALUE;

  FeedTrim(Publisher publisher, long cutoff) {
    this.publisher = publisher;
    this.cutoff = cutoff;
  }

  /** It must come before any history of the queue's tenants is removed. */
  void trim(String tenant) {
    boolean sharded = publisher.transactions().store().isSharded();
    if (publisher.ownerFor(tenant).equals(tenant)) {
      publisher.giveUpBefore(tenant, cutoff);
      new Eraser(publisher)
          .deleteAll(PendingFormat.marks(tenant), false, mark -> mark.writtenAt() < cutoff);
    }
    if (tenant.isEmpty() && !sharded) {
      trim(FeedFormat.ofAll(0));
      lastPosition =
          publisher
              .transactions()
              .scans()
              .read(reader -> reader.scanLedger(FeedFormat.ofAll(0), false, 1))
              .rows()
              .stream()
              .filter(FeedFormat::isLost)
              .mapToLong(mark -> mark.key().position())
              .sum();
    }
    trim(FeedFormat.ofTenant(tenant, 0));
  }

  private void trim(LedgerKey feed) {
    for (boolean more = true; more; ) {
      List<LedgerRow> old =
          publisher
              .transactions()
              .scans()
              .read(reader -> reader.scanLedger(feed, false, Scans.CHUNK))
              .rows()
              .stream()
              .takeWhile(row -> row.writtenAt() < cutoff && row.key().position() <= lastPosition)
              .toList();
      more = old.size() > 1 || (old.size() == 1 && !FeedFormat.isLost(old.get(0)));
      if (more) {
        publisher.transactions().run(tx -> replace(tx, old));
      }
    }
  }

  @CanIgnoreReturnValue
  private static boolean replace(StoreTransaction tx, List<LedgerRow> old) {
    LedgerRow last = old.get(old.size() - 1);
    if (old.size() > 1) {
      tx.edit(Edit.delete(old.subList(0, old.size() - 1)));
    }
    tx.edit(Edit.put(List.of(FeedFormat.lost(last.key(), last.writtenAt()))));
    return true;
  }
}
