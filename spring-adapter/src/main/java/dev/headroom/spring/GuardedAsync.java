package dev.headroom.spring;

import dev.headroom.AsyncHeadroom;
import dev.headroom.Counter;
import dev.headroom.Line;
import dev.headroom.Outcome;
import dev.headroom.StockLevel;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Runs a guard before each write, since a view kept in a field can be called from anywhere. */
final class GuardedAsync implements AsyncHeadroom {
  private final AsyncHeadroom async;
  private final Runnable guard;

  GuardedAsync(AsyncHeadroom async, Runnable guard) {
    this.async = async;
    this.guard = guard;
  }

  private AsyncHeadroom guarded() {
    guard.run();
    return async;
  }

  @Override
  public CompletableFuture<Outcome> deduct(String requestId, List<Line> lines) {
    return guarded().deduct(requestId, lines);
  }

  @Override
  public CompletableFuture<Outcome> restock(String requestId, List<Line> lines) {
    return guarded().restock(requestId, lines);
  }

  @Override
  public CompletableFuture<Outcome> setLimit(String requestId, Counter counter, BigDecimal limit) {
    return guarded().setLimit(requestId, counter, limit);
  }

  @Override
  public CompletableFuture<Outcome> recount(String requestId, List<StockLevel.Count> counts) {
    return guarded().recount(requestId, counts);
  }

  @Override
  public CompletableFuture<Outcome> reserve(String requestId, Duration ttl, List<Line> lines) {
    return guarded().reserve(requestId, ttl, lines);
  }

  @Override
  public CompletableFuture<Outcome> adjust(String changeId, String requestId, List<Line> lines) {
    return guarded().adjust(changeId, requestId, lines);
  }

  @Override
  public CompletableFuture<Outcome> extend(String requestId, Duration ttl) {
    return guarded().extend(requestId, ttl);
  }

  @Override
  public CompletableFuture<Outcome> confirm(String requestId) {
    return guarded().confirm(requestId);
  }

  @Override
  public CompletableFuture<Outcome> confirm(String requestId, List<Line> lines) {
    return guarded().confirm(requestId, lines);
  }

  @Override
  public CompletableFuture<Outcome> confirmOrRetake(String requestId) {
    return guarded().confirmOrRetake(requestId);
  }

  @Override
  public CompletableFuture<Outcome> settle(String requestId, List<Line> lines) {
    return guarded().settle(requestId, lines);
  }

  @Override
  public CompletableFuture<Outcome> release(String requestId) {
    return guarded().release(requestId);
  }

  @Override
  public CompletableFuture<Outcome> refund(String refundId, String requestId, List<Line> lines) {
    return guarded().refund(refundId, requestId, lines);
  }

  @Override
  public CompletableFuture<Outcome> cancel(String requestId) {
    return guarded().cancel(requestId);
  }
}
