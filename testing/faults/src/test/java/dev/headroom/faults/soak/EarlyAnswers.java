package dev.headroom.faults.soak;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import javax.sql.DataSource;

/** Breaks the engine: a commit returns at once, and is really made in the background. */
final class EarlyAnswers implements InvocationHandler {
  private final Object target;
  private volatile Future<?> committing = CompletableFuture.completedFuture(null);

  private EarlyAnswers(Object target) {
    this.target = target;
  }

  static DataSource around(DataSource dataSource) {
    return wrap(DataSource.class, dataSource);
  }

  private static <T> T wrap(Class<T> type, T target) {
    ClassLoader loader = EarlyAnswers.class.getClassLoader();
    return type.cast(
        Proxy.newProxyInstance(loader, new Class<?>[] {type}, new EarlyAnswers(target)));
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    try {
      committing.get();
    } catch (ExecutionException e) {
      // Its callers have their answer already.
    }
    if (method.getName().equals("commit")) {
      FutureTask<Object> commit = new FutureTask<>(() -> method.invoke(target));
      committing = commit;
      new Thread(commit).start();
      return null;
    }
    try {
      Object result = method.invoke(target, arguments);
      return result instanceof Connection connection ? wrap(Connection.class, connection) : result;
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
