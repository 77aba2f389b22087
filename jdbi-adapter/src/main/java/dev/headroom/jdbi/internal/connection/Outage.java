package dev.headroom.jdbi.internal.connection;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.spi.StoreException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows failures that are the whole server's: it is down, or refuses logins or writes. It logs
 * each cause once, keeps the latest for calls that time out, and spaces out the tries, since each
 * costs the server a connection and a line in its log.
 */
final class Outage {
  private static final Logger log = LoggerFactory.getLogger(Outage.class);

  /** After a failover, the next connection is likely to work. */
  private static final int TRIES_WITHOUT_PAUSE = 4;

  private static final long MAX_PAUSE = TimeUnit.SECONDS.toNanos(1);

  /** A failure after so long without one begins another outage. */
  private static final long FORGOTTEN_AFTER = TimeUnit.SECONDS.toNanos(30);

  private final long maxPause;
  private final long timeout;
  private final Set<String> logged = new HashSet<>();
  private volatile @Nullable StoreException cause;
  private volatile long failedAt = System.nanoTime();
  private volatile long nextTry = failedAt;
  private int tries;
  private boolean announced;

  /** Every call gets several tries within this timeout. */
  Outage(Duration timeout) {
    this.timeout = timeout.toNanos();
    this.maxPause = Math.min(MAX_PAUSE, this.timeout / 4);
  }

  /** Notes a failure. Returns false if it has come during a pause, and so is no news. */
  @CanIgnoreReturnValue
  synchronized boolean failed(String what, SQLException why) {
    long now = System.nanoTime();
    if (now - failedAt > FORGOTTEN_AFTER) {
      logged.clear();
      tries = 0;
    }
    failedAt = now;
    String firstLine = String.valueOf(why.getMessage()).lines().findFirst().orElse("");
    StoreException failure =
        new StoreException(StoreException.Kind.UNAVAILABLE, what + ": " + firstLine, why);
    cause = failure;
    if (logged.add(why.getSQLState() + " " + why.getErrorCode())) {
      announced = true;
      log.warn("{}. Headroom keeps trying, and will not log this again", failure.getMessage());
    }
    if (now - nextTry < 0) {
      return false;
    }
    if (++tries > TRIES_WITHOUT_PAUSE) {
      nextTry = now + Math.min(maxPause, TimeUnit.MILLISECONDS.toNanos(1L << Math.min(tries, 20)));
    }
    return true;
  }

  /** Notes that a transaction has committed. */
  void end() {
    if (cause != null) {
      synchronized (this) {
        cause = null;
        tries = 0;
        nextTry = System.nanoTime();
        if (announced) {
          announced = false;
          log.info("The database takes Headroom's writes again");
        }
      }
    }
  }

  /** Throws the last failure again, if it is too soon for another try. */
  void failDuringPause() {
    StoreException last = cause;
    if (last != null && System.nanoTime() - nextTry < 0) {
      throw new StoreException(last.kind(), String.valueOf(last.getMessage()), last.getCause());
    }
  }

  /** Returns the last failure, if a call that times out now may have waited because of it. */
  Optional<StoreException> cause() {
    return System.nanoTime() - failedAt < timeout ? Optional.ofNullable(cause) : Optional.empty();
  }
}
