package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.StoreHeadroom;
import dev.headroom.spi.CounterStore;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class BadInputTest {
  @Test
  void isRefusedBeforeTheStoreIsAskedAnything() {
    List<String> calls = new CopyOnWriteArrayList<>();
    CounterStore store =
        (CounterStore)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {CounterStore.class},
                (self, method, arguments) -> calls.add(method.getName()));

    try (StoreHeadroom headroom = StoreHeadroom.builder(store).sweeper(false).build()) {
      calls.clear();
      BadInput.assertAllRefusedBy(headroom);

      assertThat(calls).isEmpty();
    }
  }
}
