package dev.headroom.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jdbi.v3.core.Jdbi;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * A running node of Headroom 0.2.0 itself, which scripts/test-matrix has built. Its classes have
 * the names of today's, so it has a class loader of its own and is called by reflection.
 */
final class Release implements AutoCloseable {
  private static final ClassLoader LOADER = load();
  private static final int AT_ONCE = 1_000;

  private final Object clock =
      ReflectionSupport.newInstance(
          type("contract.MutableClock"), Instant.parse("2026-03-02T01:00:30Z"));
  private final Object node;

  /** Starts on a URL or a {@link DataSource}, and installs its schema if there is none. */
  Release(Object database) {
    Object builder = call(type("jdbi.JdbiHeadroom"), "builder", database);
    call(builder, "installSchema");
    call(builder, "clock", clock);
    call(builder, "sweeper", false);
    call(builder, "retention", Duration.ofDays(5));
    node = call(builder, "build");
  }

  /** Stores every operation in every state, by that release's own copy of SecondLedger. */
  void writeLedger(Jdbi database) {
    call(type("jdbi.format.SecondLedger"), "write", node, clock, database);
  }

  /** Sells two units to each of so many orders, of an item that has none. */
  void backorder(String stock, String key, int orders) {
    Object item = call(call(type("Stock"), "named", stock), "counter", key);
    call(node, "setFloor", "floor", item, -2L * orders);
    Object async = call(node, "async");
    Object line = call(item, "line", 2L);
    for (int first = 0; first < orders; first += AT_ONCE) {
      IntStream.range(first, Math.min(orders, first + AT_ONCE))
          .mapToObj(i -> (CompletableFuture<?>) call(async, "deduct", "order-" + i, line))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }

  /** Each kind of write says that it was not applied, and why. The ledger must be written. */
  void assertShutOut() {
    Object warehouse = call(type("Stock"), "named", "warehouse");
    Object shoe = call(call(warehouse, "counter", "shoes"), "line", 1L);
    List<ThrowingCallable> writes =
        List.of(
            () -> call(node, "deduct", "too-late", shoe),
            () -> call(node, "deduct", "joined", shoe),
            () -> call(node, "restock", "too-late", shoe),
            () -> call(node, "consume", shoe),
            () -> call(node, "confirm", "held"),
            () -> call(node, "cancel", "deduct"));
    assertThat(writes)
        .allSatisfy(
            write ->
                assertThatThrownBy(write)
                    .isInstanceOf(type("NotAppliedException"))
                    .hasMessageMatching("(?is).*column.*(attempt|limit_at).*"));
  }

  static void assertCannotStart(Object database) {
    assertThatThrownBy(() -> new Release(database).close())
        .isInstanceOf(type("SchemaException"))
        .hasMessageEndingWith("Upgrade the library");
  }

  @Override
  public void close() {
    call(node, "close");
  }

  private static Object call(Object target, String name, Object... arguments) {
    Class<?> type = target instanceof Class<?> named ? named : target.getClass();
    for (Method method :
        ReflectionSupport.findMethods(
            type, m -> m.getName().equals(name), HierarchyTraversalMode.BOTTOM_UP)) {
      try {
        method.setAccessible(true);
        return method.invoke(target, arguments);
      } catch (IllegalArgumentException | IllegalAccessException anotherOverload) {
        // The next one may take these arguments.
      } catch (InvocationTargetException e) {
        throw e.getCause() instanceof RuntimeException thrown
            ? thrown
            : new IllegalStateException(e);
      }
    }
    throw new AssertionError("No method " + name + " of " + type + " takes these arguments");
  }

  private static Class<?> type(String name) {
    return ReflectionSupport.tryToLoadClass("dev.headroom." + name, LOADER)
        .getOrThrow(IllegalStateException::new);
  }

  /** Only the libraries are shared, so both versions see one embedded H2. */
  private static ClassLoader load() {
    Path root =
        Path.of(
            Objects.requireNonNull(
                System.getProperty("headroom.test.release"), "Run scripts/test-matrix upgrade"));
    List<URL> folders = new ArrayList<>();
    for (String module : List.of("core", "jdbi-adapter")) {
      for (String folder : List.of("classes", "test-classes")) {
        try {
          folders.add(root.resolve(Path.of(module, "target", folder)).toUri().toURL());
        } catch (MalformedURLException e) {
          throw new IllegalStateException(e);
        }
      }
    }
    ClassLoader libraries =
        new ClassLoader(null) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.startsWith("dev.headroom.")) {
              throw new ClassNotFoundException(name);
            }
            return Release.class.getClassLoader().loadClass(name);
          }
        };
    return new URLClassLoader(folders.toArray(URL[]::new), libraries);
  }
}
