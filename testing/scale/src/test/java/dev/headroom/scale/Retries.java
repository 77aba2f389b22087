package dev.headroom.scale;

import dev.headroom.HeadroomListener;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Counts retries by their cause. */
final class Retries implements HeadroomListener {
  private final Map<RetryCause, Integer> counts = new ConcurrentHashMap<>();

  @Override
  public void onRetry(RetryCause cause) {
    counts.merge(cause, 1, Integer::sum);
  }

  int of(RetryCause cause) {
    return counts.getOrDefault(cause, 0);
  }

  @Override
  public String toString() {
    return counts.toString();
  }
}
