package dev.headroom.contract;

import dev.headroom.Headroom;
import dev.headroom.HeadroomListener;
import dev.headroom.Outcome;
import java.util.concurrent.CompletableFuture;

/** Holds an instance's transactions until it is opened. Set {@code maxTransactions(1)} with it. */
public final class Gate implements HeadroomListener {
  private final CompletableFuture<Void> reached = new CompletableFuture<>();
  private final CompletableFuture<Void> opened = new CompletableFuture<>();

  /** Makes the instance's only transaction wait here, so that later calls queue. */
  public void stall(Headroom instance) {
    CompletableFuture<Outcome> first = instance.async().cancel("at the gate");
    CompletableFuture.anyOf(reached, first).join();
  }

  public void open() {
    opened.complete(null);
  }

  @Override
  public void onAttempt(int batchSize) {
    reached.complete(null);
    opened.join();
  }
}
