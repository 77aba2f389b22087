package dev.headroom.jdbi.internal.connection;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.headroom.NotAppliedException;
import dev.headroom.internal.Threads;
import dev.headroom.jdbi.internal.dialect.ServerQueries;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.ScheduledExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The database's time, as an offset from {@link System#nanoTime}. Reading it costs no round trip,
 * and a change of this machine's clock does not move it.
 */
public final class DatabaseClock implements InstantSource, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(DatabaseClock.class);
  private static final long PERIOD_SECONDS = 10;
  private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(5);

  /** A smaller step back is drift, which the clock waits out. A larger one is a correction. */
  private static final long MAX_PAUSE_NANOS = SECONDS.toNanos(1);

  /** In nanoseconds since the epoch, the time is {@code nanoTime + offset}, or else the floor. */
  record Setting(long offset, long floor) {
    static final Setting UNKNOWN = new Setting(Long.MIN_VALUE, 0);

    long at(long nanoTime) {
      return Math.max(floor, nanoTime + offset);
    }

    /**
     * The server read its clock between the two nanoTimes. The offset moves only as far as that
     * proves it wrong. So a slow answer moves nothing, and the clock starts out behind the server.
     */
    Setting corrected(long asked, long serverTime, long answered) {
      long most = serverTime - asked;
      if (offset <= most) {
        return new Setting(Math.max(offset, serverTime - answered), floor);
      }
      return offset - most < MAX_PAUSE_NANOS
          ? new Setting(most, at(answered))
          : new Setting(serverTime - answered, 0);
    }
  }

  private final Database database;
  private final ScheduledExecutorService timer = Threads.timer("clock", 1);
  private volatile Setting setting = Setting.UNKNOWN;

  public DatabaseClock(Database database) {
    this.database = database;
  }

  /** Measures now, and from then on in the background. */
  @SuppressWarnings("FutureReturnValueIgnored") // It is stopped with its executor.
  public Clock start() {
    try {
      measure();
    } catch (RuntimeException e) {
      throw new NotAppliedException("Could not read the database's time: " + e.getMessage(), e);
    }
    timer.scheduleWithFixedDelay(this::measureAgain, PERIOD_SECONDS, PERIOD_SECONDS, SECONDS);
    return withZone(ZoneOffset.UTC);
  }

  private void measureAgain() {
    try {
      measure();
    } catch (RuntimeException e) {
      log.debug("Could not read the database's time; the last offset stays", e);
    }
  }

  private synchronized void measure() {
    BorrowedConnection borrowed = BorrowedConnection.take(database, IDLE_TIMEOUT);
    try {
      borrowed.beginReading();
      ServerQueries server = borrowed.db.server();
      // Twice, since the first statement on a connection is slow, and so says little.
      for (int i = 0; i < 2; i++) {
        long asked = System.nanoTime();
        long micros = server.number(database.dialect().epochMicros());
        setting = setting.corrected(asked, MICROSECONDS.toNanos(micros), System.nanoTime());
        // H2's time stands still within a transaction.
        borrowed.rollBack();
      }
    } catch (RuntimeException e) {
      borrowed.rollBack();
      throw borrowed.fail(e);
    } finally {
      borrowed.giveBack();
    }
  }

  @Override
  public Instant instant() {
    long nanoTime = System.nanoTime();
    return Instant.ofEpochSecond(0, setting.at(nanoTime));
  }

  @Override
  public void close() {
    Threads.stop(timer);
  }
}
