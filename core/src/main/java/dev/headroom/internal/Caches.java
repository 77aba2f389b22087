package dev.headroom.internal;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;

/** Bounded caches that tidy themselves on their users' threads, and so need none of their own. */
public final class Caches {
  private Caches() {}

  public static <K, V> Cache<K, V> of(int entries) {
    return Caffeine.newBuilder().executor(Runnable::run).maximumSize(entries).build();
  }
}
