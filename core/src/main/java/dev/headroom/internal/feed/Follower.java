package dev.headroom.internal.feed;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.headroom.Change;
import dev.headroom.CursorExpiredException;
import dev.headroom.NotAppliedException;
import dev.headroom.internal.Backoff;
import dev.headroom.internal.Micros;
import dev.headroom.internal.Texts;
import dev.headroom.internal.Threads;
import dev.headroom.internal.format.FollowerFormat;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.FollowerScope;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.StoreTransaction;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One call of {@code follow}: a thread that polls the feed from the stored cursor, and passes what
 * it finds to the handler while it holds the lease. The cursor moves only from the value that was
 * read, so an instance that has lost the lease without knowing it can repeat changes, but never
 * skip any.
 */
final class Follower implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Follower.class);

  /** Under 500 ms, after which HikariCP would spend a round trip on checking the connection. */
  private static final Duration POLL = Duration.ofMillis(250);

  private static final Duration MAX_PAUSE = Duration.ofSeconds(10);

  /** With this many doublings of a millisecond, the first pause is about one more poll. */
  private static final int FIRST_DOUBLINGS = 7;

  private static final int PAGE = 1_000;

  /**
   * The cursor and the queue's state when there was last nothing to read. While both stay the same,
   * a poll need not read the feed.
   */
  private record CaughtUp(String cursor, Publisher.Front front) {}

  private final Followers all;
  private final Feed feed;
  private final Publisher publisher;
  private final String name;
  private final String startAfter;
  private final Consumer<List<Change>> handler;
  private final LedgerKey leaseKey;
  private final FollowerLease lease;
  private final Thread thread;
  private final CountDownLatch stopped = new CountDownLatch(1);

  /** Two threads, since a renewal that hangs must not delay the check of the lease. */
  private final ScheduledExecutorService timer = Threads.timer("follower-lease", 2);

  private volatile long behindSince = Micros.NEVER;
  private volatile boolean isHandling;
  private @Nullable CaughtUp caughtUp;

  /**
   * The cursor that the last poll replaced, if any. If it is still stored, that poll was rolled
   * back.
   */
  private @Nullable LedgerRow previousCursor;

  Follower(
      Followers all, Feed feed, String name, String startAfter, Consumer<List<Change>> handler) {
    this.all = all;
    this.feed = feed;
    this.publisher = feed.publisher();
    this.name = name;
    this.startAfter = startAfter;
    this.handler = handler;
    leaseKey = FollowerFormat.leaseKey(feed.key(), name);
    lease = new FollowerLease(publisher, leaseKey);
    // It runs the user's code, so it is not one of Headroom's own threads.
    thread = new Thread(null, this::run, "headroom-follower-" + Texts.oneLine(name), 0, false);
    thread.setDaemon(true);
  }

  String name() {
    return name;
  }

  /** Returns the age of the oldest change that waits, or how long the feed has been unreadable. */
  Duration lag() {
    return Duration.of(Math.max(0, publisher.settings().now() - behindSince), ChronoUnit.MICROS);
  }

  /** Returns the lease and the cursor, which it first stores if they are not there. */
  List<LedgerRow> rows() {
    LedgerKey cursorKey = FollowerFormat.cursorKey(leaseKey);
    for (; ; ) {
      // The lease is read first. A follower stores its cursor before it frees the lease, so a free
      // lease never comes with an old cursor.
      List<LedgerRow> rows =
          publisher.read(reader -> reader.ledgerRows(List.of(leaseKey, cursorKey)));
      if (rows.size() == 2) {
        return rows.stream().sorted(Comparator.comparing(LedgerRow::key)).toList();
      }
      long now = publisher.settings().now();
      List<LedgerRow> first =
          List.of(
              FollowerFormat.lease(leaseKey, now, FollowerFormat.NOBODY, 0),
              FollowerFormat.cursor(cursorKey, now, startAfter));
      publisher.transactions().run(tx -> tx.claim(first));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // They are stopped with their executor.
  void start() {
    long renewal = FollowerLease.RENEWAL.toNanos();
    timer.scheduleWithFixedDelay(this::renewWhileHandling, renewal, renewal, NANOSECONDS);
    timer.scheduleWithFixedDelay(this::interruptIfCutOff, renewal, POLL.toNanos(), NANOSECONDS);
    thread.start();
  }

  private void renewWhileHandling() {
    try {
      boolean unused = isHandling && lease.renew();
    } catch (RuntimeException e) {
      log.debug("Could not renew a follower's lease", e);
    }
  }

  private void interruptIfCutOff() {
    if (isHandling && lease.isRunningOut()) {
      thread.interrupt();
    }
  }

  private void run() {
    for (int failures = 0; stopped.getCount() > 0; ) {
      long pause;
      try {
        pause = poll() ? 0 : POLL.toNanos();
        failures = 0;
      } catch (Throwable e) {
        behindSince = Math.min(behindSince, publisher.settings().now());
        report(e, ++failures);
        pause =
            POLL.toNanos()
                + Backoff.nanos(FIRST_DOUBLINGS + failures, MAX_PAUSE, ThreadLocalRandom.current());
      }
      pause(pause);
    }
    timer.shutdownNow();
    all.remove(this);
    try {
      lease.release();
    } catch (RuntimeException e) {
      log.debug("Could not free a follower's lease, so the next one waits for its term", e);
    }
  }

  private void pause(long nanos) {
    try {
      boolean unused = stopped.await(nanos, NANOSECONDS);
    } catch (InterruptedException meantForTheHandler) {
      // Only close ends the follower.
    }
  }

  private void report(Throwable failure, int failures) {
    // The store logs its own outage.
    boolean shouldLog =
        stopped.getCount() > 0 && publisher.transactions().store().outage().isEmpty();
    if (failures == 1 && shouldLog && failure instanceof CursorExpiredException gap) {
      log.error(
          "The follower '{}' stands still, since it would miss changes. {}, under a new name",
          Texts.oneLine(name),
          gap.getMessage());
    } else if (failures == 1 && shouldLog) {
      log.warn("The follower '{}' failed, and will be tried again", Texts.oneLine(name), failure);
    } else {
      log.debug("The follower '{}' failed again", Texts.oneLine(name), failure);
    }
  }

  /** Returns whether it handled changes. */
  private boolean poll() {
    List<LedgerRow> rows = rows();
    LedgerRow cursor = rows.get(1);
    boolean isUndone = cursor.equals(previousCursor);
    previousCursor = null;
    if (isUndone) {
      throw new NotAppliedException("The handler's transaction was rolled back", null);
    }
    // An instance on standby needs only the age of the first change.
    int max = lease.isAnothers(rows.get(0)) ? 1 : PAGE;
    List<Change> changes = changesAfter(FollowerFormat.cursorOf(cursor), max);
    if (changes.isEmpty()) {
      behindSince = Micros.NEVER;
      lease.idle();
      return false;
    }
    behindSince = Micros.of(changes.get(0).at());
    if (!lease.acquire(rows.get(0)) || stopped.getCount() == 0) {
      return false;
    }
    isHandling = true;
    try {
      handle(List.copyOf(changes), cursor);
    } finally {
      isHandling = false;
    }
    previousCursor = cursor;
    return true;
  }

  private List<Change> changesAfter(String cursor, int max) {
    CaughtUp now = new CaughtUp(cursor, publisher.front(feed.owner()));
    if (now.equals(caughtUp)) {
      return List.of();
    }
    List<Change> changes = feed.read(cursor, max);
    caughtUp = changes.isEmpty() && now.front.isEmpty() ? now : null;
    return changes;
  }

  private void handle(List<Change> changes, LedgerRow cursor) {
    LedgerRow next =
        FollowerFormat.cursor(
            cursor.key(), publisher.settings().now(), changes.get(changes.size() - 1).cursor());
    FollowerScope<CounterStore> scope = all.scope();
    if (scope == null) {
      handler.accept(changes);
      // The changes are handled, even if the handler was asked to stop.
      Thread.interrupted();
      publisher.transactions().run(tx -> tx.replaceLedger(cursor, next));
      return;
    }
    scope.run(
        joined -> {
          handler.accept(changes);
          try (StoreTransaction tx = joined.begin(FollowerLease.RENEWAL)) {
            if (!tx.replaceLedger(cursor, next)) {
              throw new NotAppliedException("Another node has handled these changes", null);
            }
            tx.commit();
          }
        });
  }

  /** Stops the follower after the current page. */
  void stop() {
    stopped.countDown();
  }

  /** Waits for the current page, and interrupts a handler that outlasts the deadline. */
  void await(long deadlineNanos) {
    if (thread.equals(Thread.currentThread())) {
      return;
    }
    try {
      NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    thread.interrupt();
  }

  @Override
  public void close() {
    stop();
    await(System.nanoTime() + publisher.settings().timeout().toNanos());
  }
}
