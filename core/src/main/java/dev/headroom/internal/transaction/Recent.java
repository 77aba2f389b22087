package dev.headroom.internal.transaction;

import dev.headroom.spi.Key;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A bounded map by tenant and key that forgets what was used least recently. */
public final class Recent<V> {
  private record TenantKey(String tenant, Key key) {}

  private final Map<TenantKey, V> values = new LinkedHashMap<>(16, 0.75f, true);
  private final int capacity;

  public Recent(int capacity) {
    this.capacity = capacity;
  }

  public synchronized @Nullable V get(String tenant, Key key) {
    return values.get(new TenantKey(tenant, key));
  }

  synchronized void put(String tenant, Key key, V value) {
    values.put(new TenantKey(tenant, key), value);
    if (values.size() > capacity) {
      values.remove(values.keySet().iterator().next());
    }
  }

  synchronized @Nullable V remove(String tenant, Key key) {
    return values.remove(new TenantKey(tenant, key));
  }

  public synchronized V update(String tenant, Key key, Function<@Nullable V, V> change) {
    V value = change.apply(get(tenant, key));
    put(tenant, key, value);
    return value;
  }
}
