package dev.headroom.internal.feed;

import static dev.headroom.internal.format.FollowerFormat.NOBODY;

import dev.headroom.internal.Damage;
import dev.headroom.internal.format.FollowerFormat;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of the followers of one name may run its handler.
 *
 * <p>The holder renews the lease only while it has work, so an idle follower writes nothing.
 * Another takes the lease once it has seen changes wait for a whole term without a renewal. Each
 * measures that with its own stopwatch, so no two clocks are compared.
 */
final class FollowerLease {
  static final Duration RENEWAL = Duration.ofSeconds(1);
  private static final Duration TERM = Duration.ofSeconds(5);

  private final Publisher publisher;
  private final LedgerKey key;
  private final long me = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
  private long beats;

  /** When the last renewal that succeeded was begun. */
  private volatile long renewedNanos;

  /**
   * The lease's row, which has not changed since {@link #watchedSinceNanos} although changes
   * waited.
   */
  private @Nullable LedgerRow watched;

  private long watchedSinceNanos;

  FollowerLease(Publisher publisher, LedgerKey key) {
    this.publisher = publisher;
    this.key = key;
  }

  /** Notes that no change waits, so the holder has no reason to renew. */
  void idle() {
    watched = null;
  }

  /** Returns whether this follower may now handle the changes that wait. */
  boolean acquire(LedgerRow stored) {
    long now = System.nanoTime();
    if (!stored.equals(watched)) {
      watched = stored;
      watchedSinceNanos = now;
    }
    long holder = holderOf(stored);
    if (holder == me) {
      return now - renewedNanos < RENEWAL.toNanos() || renew();
    }
    return (holder == NOBODY || now - watchedSinceNanos > TERM.toNanos())
        && assignTo(me, row -> row.equals(stored) || isMine(row));
  }

  boolean isAnothers(LedgerRow stored) {
    long holder = holderOf(stored);
    return holder != me && holder != NOBODY;
  }

  boolean renew() {
    return assignTo(me, this::isMine);
  }

  /** Returns whether another follower may take the lease at any moment. */
  boolean isRunningOut() {
    return System.nanoTime() - renewedNanos > TERM.minus(RENEWAL).toNanos();
  }

  /** Lets another follower take over without waiting for the term. */
  void release() {
    boolean unused = beats > 0 && assignTo(NOBODY, this::isMine);
  }

  private synchronized boolean assignTo(long holder, Predicate<LedgerRow> condition) {
    long started = System.nanoTime();
    LedgerRow next = FollowerFormat.lease(key, publisher.settings().now(), holder, ++beats);
    boolean isAssigned =
        publisher
            .transactions()
            .run(
                tx ->
                    tx.ledgerRows(List.of(key)).stream()
                        .anyMatch(
                            // If an earlier attempt committed but its reply was lost, the row may
                            // be the new one already.
                            row ->
                                row.equals(next)
                                    || (condition.test(row) && tx.replaceLedger(row, next))));
    if (isAssigned) {
      renewedNanos = started;
    }
    return isAssigned;
  }

  private boolean isMine(LedgerRow row) {
    return holderOf(row) == me;
  }

  private static long holderOf(LedgerRow row) {
    return Damage.logging(() -> FollowerFormat.holderOf(row)).orElse(NOBODY);
  }
}
