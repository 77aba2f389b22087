package dev.headroom.internal.feed;

import static java.util.Objects.requireNonNull;

import dev.headroom.Change;
import dev.headroom.NotAppliedException;
import dev.headroom.internal.Settings;
import dev.headroom.internal.Texts;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.FollowerScope;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The followers that run on one instance. */
public final class Followers {
  private final Settings settings;
  private final Set<Follower> running = ConcurrentHashMap.newKeySet();

  /** The names that the listener has been notified of. */
  private final Set<String> announced = new HashSet<>();

  private volatile @Nullable FollowerScope<CounterStore> scope;
  private boolean closed;

  public Followers(Settings settings) {
    this.settings = settings;
  }

  public void runIn(FollowerScope<CounterStore> scope) {
    this.scope = scope;
  }

  @Nullable FollowerScope<CounterStore> scope() {
    return scope;
  }

  public AutoCloseable start(
      Feed feed, String name, String startAfter, Consumer<List<Change>> handler) {
    Texts.checked("name", name);
    feed.checkCursor(requireNonNull(startAfter, "startAfter"));
    Follower follower =
        new Follower(this, feed, name, startAfter, requireNonNull(handler, "handler"));
    requireOpen();
    // Stores the first cursor before this call returns.
    List<?> unused = follower.rows();
    synchronized (this) {
      requireOpen();
      running.add(follower);
      follower.start();
      if (announced.add(name)) {
        settings.listener().onFollower(name, () -> lagOf(name));
      }
    }
    return follower;
  }

  private synchronized void requireOpen() {
    if (closed) {
      throw new NotAppliedException("Headroom is closed", null);
    }
  }

  /** Several tenants may have a follower of one name. */
  private Duration lagOf(String name) {
    return running.stream()
        .filter(follower -> follower.name().equals(name))
        .map(Follower::lag)
        .max(Comparator.naturalOrder())
        .orElse(Duration.ZERO);
  }

  void remove(Follower follower) {
    running.remove(follower);
  }

  /** Handlers get half of the timeout, since the rest of the instance must close within it too. */
  public void close() {
    synchronized (this) {
      closed = true;
    }
    long deadline = System.nanoTime() + settings.timeout().toNanos() / 2;
    List<Follower> all = List.copyOf(running);
    all.forEach(Follower::stop);
    all.forEach(follower -> follower.await(deadline));
  }
}
