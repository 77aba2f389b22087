package dev.headroom.contract;

import dev.headroom.Headroom;
import dev.headroom.HeadroomBuilder;
import dev.headroom.Writes;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;

/** One way to run a store's calls, each behind the same blocking interface. */
record Way(StoreFixture<?> fixture, Function<Consumer<HeadroomBuilder<?>>, Node> starter) {
  /** A running instance, and the view through which a test calls it. */
  record Node(Headroom view, AutoCloseable instance) {}

  static Way onItsOwn(StoreFixture<?> fixture) {
    return of(fixture, instance -> instance);
  }

  /** Each write goes through {@code async()} and waits for its future. */
  static Way async(StoreFixture<?> fixture) {
    return of(fixture, Way::awaiting);
  }

  /** Each call is the whole of a caller's transaction, which commits after a rejection too. */
  static <H extends Headroom & AutoCloseable> Way joined(JoinableFixture<H> fixture) {
    return of(fixture, instance -> joining(work -> fixture.joined(instance, work)));
  }

  private static <H extends Headroom & AutoCloseable> Way of(
      StoreFixture<H> fixture, Function<H, Headroom> view) {
    return new Way(
        fixture,
        settings -> {
          H instance = fixture.start(settings);
          return new Node(view.apply(instance), instance);
        });
  }

  private static Headroom awaiting(Headroom target) {
    return proxy(
        (self, method, arguments) -> {
          if (method.getReturnType() == Headroom.class) {
            return awaiting((Headroom) invoke(target, method, arguments));
          }
          if (method.getDeclaringClass() != Writes.class) {
            return invoke(target, method, arguments);
          }
          try {
            return ((Future<?>) invoke(target.async(), method, arguments)).get();
          } catch (ExecutionException e) {
            throw e.getCause();
          }
        });
  }

  private static Headroom joining(Function<Function<Headroom, Object>, Object> transaction) {
    return proxy(
        (self, method, arguments) -> {
          Object result = transaction.apply(joined -> invoke(joined, method, arguments));
          // A view would outlive that transaction, so each of its calls asks anew.
          return result instanceof Headroom
              ? joining(
                  work ->
                      transaction.apply(j -> work.apply((Headroom) invoke(j, method, arguments))))
              : result;
        });
  }

  private static Headroom proxy(InvocationHandler handler) {
    return (Headroom)
        Proxy.newProxyInstance(
            Headroom.class.getClassLoader(), new Class<?>[] {Headroom.class}, handler);
  }

  private static Object invoke(Object target, Method method, Object[] arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (ReflectiveOperationException e) {
      throw e.getCause() instanceof RuntimeException thrown ? thrown : new IllegalStateException(e);
    }
  }
}
