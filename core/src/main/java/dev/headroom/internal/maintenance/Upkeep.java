package dev.headroom.internal.maintenance;

import static java.util.Collections.max;
import static java.util.Collections.min;

import dev.headroom.Change;
import dev.headroom.Maintenance;
import dev.headroom.Reconciliation;
import dev.headroom.Repair;
import dev.headroom.internal.Micros;
import dev.headroom.internal.Settings;
import dev.headroom.internal.TenantNames;
import dev.headroom.internal.Texts;
import dev.headroom.internal.Threads;
import dev.headroom.internal.feed.Feed;
import dev.headroom.internal.feed.Followers;
import dev.headroom.internal.feed.Publisher;
import dev.headroom.internal.scan.ShortTransactions;
import dev.headroom.internal.schedule.GroupCommit;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterStore;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs sweeping and retention in the background, and all upkeep by hand. */
public final class Upkeep implements Maintenance {
  private static final Logger log = LoggerFactory.getLogger(Upkeep.class);

  /** A purge reads the whole ledger, so it runs about this often within one retention. */
  private static final int PURGES_PER_RETENTION = 24;

  private static final Duration MIN_PURGE_PAUSE = Duration.ofMinutes(1);

  /** The first purge comes by then, or a service that restarts daily might never have one. */
  private static final Duration FIRST_PURGE = Duration.ofMinutes(10);

  private final Publisher publisher;
  private final Followers followers;
  private final Function<String, TenantView> views;
  private final Settings settings;
  private final Sweeper sweeper;
  private final CounterStore store;

  /** The jobs whose failure has been logged, and that have not succeeded since. */
  private final Set<String> failing = ConcurrentHashMap.newKeySet();

  private final ScheduledExecutorService threads = Threads.timer("upkeep", 2);

  /** The function gives the view of a tenant as it is stored. */
  public Upkeep(
      CounterStore store,
      GroupCommit commits,
      Settings settings,
      Function<String, TenantView> views) {
    this.publisher = new Publisher(new ShortTransactions(store, settings.timeout()), settings);
    this.followers = new Followers(settings);
    this.store = store;
    this.views = views;
    this.settings = settings;
    this.sweeper = new Sweeper(store, commits, settings);
  }

  public void start() {
    Duration interval = settings.sweepInterval();
    if (settings.sweeper()) {
      repeat(
          "Sweeping",
          interval,
          interval,
          () -> {
            sweep();
            return sweeper.hasMore();
          });
    }
    Duration retention = settings.retention();
    if (retention != null) {
      Duration share = retention.dividedBy(PURGES_PER_RETENTION);
      Duration pause = max(List.of(share, min(List.of(retention, MIN_PURGE_PAUSE))));
      Supplier<Boolean> purge =
          () -> {
            log.debug("Retention deleted {} rows", purge());
            return false;
          };
      repeat("Retention", min(List.of(pause, FIRST_PURGE)), pause, purge);
    }
  }

  /** Runs the job after the delay, and again after each pause, or at once if it has more to do. */
  @SuppressWarnings("FutureReturnValueIgnored") // It is stopped with its executor.
  private void repeat(String name, Duration delay, Duration pause, Supplier<Boolean> job) {
    Runnable tick =
        () -> {
          boolean more = false;
          try {
            more = job.get();
            failing.remove(name);
          } catch (RuntimeException e) {
            // The store logs its own outage.
            if (!threads.isShutdown() && store.outage().isEmpty() && failing.add(name)) {
              log.warn("{} failed, and will be tried again: {}", name, Texts.oneLine(e.toString()));
            }
          } finally {
            repeat(name, more ? Duration.ZERO : pause, pause, job);
          }
        };
    threads.schedule(tick, delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  @Override
  public int sweep() {
    return sweeper.sweep();
  }

  @Override
  public long purge() {
    Duration retention = settings.retention();
    if (retention == null) {
      throw new IllegalStateException("No retention is set, so nothing may be deleted");
    }
    long now = settings.now();
    return new Purge(publisher, now, now - Micros.of(retention)).run();
  }

  @Override
  public Reconciliation reconcile() {
    return Reconciler.run(publisher.transactions().scans(), settings).result();
  }

  @Override
  public List<Repair> planRepairs() {
    return Reconciler.run(publisher.transactions().scans(), settings).findings().stream()
        .<Repair>map(
            finding ->
                new PlannedRepair(
                    finding,
                    publisher.transactions(),
                    settings,
                    views.apply(finding.counter().tenant())))
        .toList();
  }

  public Feed feedOf(String tenant) {
    return Feed.ofTenant(publisher, tenant);
  }

  public Followers followers() {
    return followers;
  }

  @Override
  public List<Change> changes(String after, int max) {
    return Feed.ofAll(publisher).read(after, max);
  }

  @Override
  public String latestCursor() {
    return Feed.ofAll(publisher).latestCursor();
  }

  @Override
  public AutoCloseable follow(String name, String startAfter, Consumer<List<Change>> handler) {
    return followers.start(Feed.ofAll(publisher), name, startAfter, handler);
  }

  public long forget(String tenant, Set<CounterId> series) {
    return new Forgetting(publisher, tenant, series).run();
  }

  @Override
  public long forgetTenant(String tenant) {
    return new Eraser(publisher).forgetTenant(TenantNames.stored(tenant));
  }

  public void close() {
    followers.close();
    Threads.stop(threads);
  }
}
