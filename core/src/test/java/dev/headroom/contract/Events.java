package dev.headroom.contract;

import dev.headroom.HeadroomListener;
import dev.headroom.HeadroomListener.RetryCause;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Remembers what an instance told its listener. */
public final class Events implements HeadroomListener {
  private final List<Integer> batches = Collections.synchronizedList(new ArrayList<>());
  private final List<RetryCause> retries = Collections.synchronizedList(new ArrayList<>());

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

  public List<RetryCause> retries() {
    return List.copyOf(retries);
  }
}
