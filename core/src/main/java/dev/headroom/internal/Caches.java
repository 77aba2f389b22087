package dev.headroom.internal;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Weigher;

/** Bounded caches that tidy themselves on their users' threads, and so need none of their own. */
public final class Caches {
  private Caches() {}

  /** Returns a cache of so many bytes, given about how many an entry keeps alive. */
  public static <K, V> Cache<K, V> ofBytes(long bytes, Weigher<K, V> bytesOf) {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumWeight(bytes)
        .weigher(bytesOf)
        .build();
  }

  public static <K, V> Cache<K, V> of(int entries) {
    return Caffeine.newBuilder().executor(Runnable::run).maximumSize(entries).build();
  }
}
