package dev.headroom.internal;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Weigher;

/** Bounded caches that evict on the calling thread, and so need no thread of their own. */
public final class Caches {
  private Caches() {}

  /**
   * Returns a cache of this many bytes. The weigher estimates the bytes that an entry keeps alive.
   */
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
