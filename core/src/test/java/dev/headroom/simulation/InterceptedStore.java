package dev.headroom.simulation;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.StoreReader;
import dev.headroom.spi.StoreTransaction;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A store whose transactions pass each of their calls through an interceptor.
 *
 * @param store the real store
 * @param onBegin is called before a transaction begins, and returns its interceptor
 */
record InterceptedStore(CounterStore store, Supplier<Interceptor> onBegin) implements CounterStore {

  interface Interceptor {
    Object call(String method, Supplier<Object> proceed);
  }

  @Override
  public StoreTransaction begin(Duration lockWait) {
    Interceptor interceptor = onBegin.get();
    return intercept(store.begin(lockWait), interceptor);
  }

  static StoreTransaction intercept(StoreTransaction tx, Interceptor interceptor) {
    return (StoreTransaction)
        Proxy.newProxyInstance(
            StoreTransaction.class.getClassLoader(),
            new Class<?>[] {StoreTransaction.class},
            (proxy, method, arguments) ->
                interceptor.call(method.getName(), () -> invoke(tx, method, arguments)));
  }

  @Override
  public <T> T read(Function<StoreReader, T> reads) {
    return store.read(reads);
  }

  @CanIgnoreReturnValue
  static Object invoke(StoreTransaction tx, Method method, Object[] arguments) {
    try {
      return method.invoke(tx, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
