package dev.headroom.internal.limits;

import com.github.benmanes.caffeine.cache.Cache;
import dev.headroom.internal.Caches;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Definition;
import org.jspecify.annotations.Nullable;

/**
 * The newest definition that the instance has met for each key, for calls that name no limit. A key
 * that there is no more room for has its stored amount and zone.
 */
final class Definitions {
  private static final int MAX_BYTES = 3_000_000;

  /** An entry without its texts, and with a definition and a window that no other shares. */
  private static final int ENTRY_BYTES = 500;

  private record Key(
      String tenant, String name, String kind, @Nullable String interval, String key) {
    Key(String tenant, DefinedCounter counter) {
      this(
          tenant,
          counter.name(),
          counter.definition().kind(),
          counter.definition().interval(),
          counter.key());
    }

    int bytes() {
      return ENTRY_BYTES + Character.BYTES * (tenant.length() + name.length() + key.length());
    }
  }

  private final Cache<Key, Definition> newest =
      Caches.ofBytes(MAX_BYTES, (key, met) -> key.bytes());

  void remember(String tenant, DefinedCounter counter) {
    Key key = new Key(tenant, counter);
    if (!counter.definition().equals(newest.getIfPresent(key))) {
      newest.put(key, counter.definition());
    }
  }

  void forget() {
    newest.invalidateAll();
  }

  DefinedCounter define(String tenant, DefinedCounter readBack) {
    Definition met = newest.getIfPresent(new Key(tenant, readBack));
    return met == null ? readBack : readBack.definedBy(met);
  }
}
