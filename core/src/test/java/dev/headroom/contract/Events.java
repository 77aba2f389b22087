package dev.headroom.contract;

import dev.headroom.HeadroomListener;
import dev.headroom.HeadroomListener.RetryCause;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Remembers what an instance told its listener. */
public final class Events implements HeadroomListener {
  private final List<Integer> batches = Collections.synchronizedList(new ArrayList<>());
  private final List<RetryCause> retries = Collections.synchronizedList(new ArrayList<>());

  private final BlockingQueue<Throwable> limitFailures = new LinkedBlockingQueue<>();

  @Override
  public void onLimitFailure(Throwable failure) {
    limitFailures.add(failure);
  }

  @Override
  public void onAttempt(int batchSize) {
    batches.add(batchSize);
  }

  @Override
  public void onRetry(RetryCause cause) {
    retries.add(cause);
  }

  /** Returns the number of requests in each transaction so far. */
  public List<Integer> batches() {
    return List.copyOf(batches);
  }

  /** Waits, as a refresh fails on another thread. Returns null if no failure is reported. */
  public Throwable nextLimitFailure() throws InterruptedException {
    return limitFailures.poll(10, TimeUnit.SECONDS);
  }

  public List<RetryCause> retries() {
    return List.copyOf(retries);
  }
}
