package dev.headroom.internal.engine;

import dev.headroom.AsyncHeadroom;
import dev.headroom.Outcome;
import dev.headroom.Write;
import dev.headroom.Writes;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * An asynchronous view whose writes reach the delegate through the route, which may change them.
 */
public record ForwardingAsync(AsyncHeadroom delegate, Writes<CompletableFuture<Outcome>> route)
    implements AsyncHeadroom {
  @Override
  public CompletableFuture<Outcome> submit(Write write) {
    return route.submit(write);
  }

  @Override
  public AsyncHeadroom with(Runnable work, Consumer<Outcome.Rejected> ifRejected) {
    // A delegate that runs no work refuses now, and not at the first write.
    AsyncHeadroom unused = delegate.with(work, ifRejected);
    return AsyncHeadroom.super.with(work, ifRejected);
  }
}
