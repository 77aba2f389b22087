package dev.headroom.faults;

import static dev.headroom.faults.Shop.TTL;
import static dev.headroom.faults.Shop.item;

import dev.headroom.AsyncHeadroom;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Outcome;
import dev.headroom.jdbi.JdbiHeadroom;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** A shop in which someone else's open transaction holds one row, and the calls that it gets. */
final class ForeignLock implements AutoCloseable {
  /** What the other transaction holds. A new row is one that it has inserted. */
  enum Held {
    EXISTING_COUNTER,
    NEW_COUNTER,
    EXISTING_ID,
    NEW_ID
  }

  private static final int EARLIER_HOLDS = 400;
  private static final Counter LOCKED = Shop.PER_BUYER.counter("locked");
  private static final String LOCKED_ID = "locked-id";

  final Held held;
  final JdbiHeadroom headroom;
  private final AsyncHeadroom async;
  private final Stranger stranger = new Stranger();

  ForeignLock(Held held, Duration timeout) throws SQLException {
    this.held = held;
    headroom = JdbiHeadroom.builder(stranger.url).timeout(timeout).build();
    async = headroom.async();
    Shop.stock(stranger.headroom);
    if (held == Held.EXISTING_COUNTER) {
      IntStream.range(0, EARLIER_HOLDS)
          .mapToObj(i -> stranger.headroom.async().reserve("earlier-" + i, TTL, LOCKED.line(1)))
          .toList()
          .forEach(hold -> hold.join().orThrow());
    }
    if (held == Held.EXISTING_ID) {
      stranger.headroom.reserve(LOCKED_ID, TTL, item(0)).orThrow();
    }
  }

  void lock() {
    Headroom joined = stranger.locking();
    Outcome outcome =
        switch (held) {
          case EXISTING_COUNTER, NEW_COUNTER -> joined.deduct("foreign", LOCKED.line(1));
          case EXISTING_ID -> joined.extend(LOCKED_ID, TTL.multipliedBy(2));
          case NEW_ID -> joined.release(LOCKED_ID);
        };
    outcome.orThrow();
  }

  void unlock() throws SQLException {
    stranger.unlock();
  }

  /** Makes the nth call that does not need the row. Each must be applied. */
  CompletableFuture<Outcome> otherCall(int n) {
    return Shop.call(async, n);
  }

  /** Makes the nth call that needs the row. Most also name a counter that other calls use. */
  CompletableFuture<Outcome> blockedCall(int n) {
    String id = "blocked-" + n;
    return switch (held) {
      case EXISTING_COUNTER, NEW_COUNTER ->
          switch (n % 4) {
            case 0 -> async.deduct(id, List.of(item(n), LOCKED.line(1)));
            case 1 -> async.reserve(id, TTL, List.of(item(n), LOCKED.line(1)));
            case 2 -> async.deduct(id, LOCKED.line(1));
            default ->
                held == Held.EXISTING_COUNTER
                    ? async.release("earlier-" + n)
                    : async.setLimit(id, LOCKED, 2_000_000);
          };
      case EXISTING_ID ->
          switch (n % 3) {
            case 0 -> async.reserve(LOCKED_ID, TTL, item(0));
            case 1 -> async.adjust(id, LOCKED_ID, item(n));
            default -> async.extend(LOCKED_ID, TTL);
          };
      case NEW_ID -> async.deduct(LOCKED_ID, item(0));
    };
  }

  @Override
  public void close() throws SQLException {
    try (headroom) {
      stranger.close();
    }
  }
}
