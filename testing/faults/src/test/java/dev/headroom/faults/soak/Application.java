package dev.headroom.faults.soak;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.faults.Waits;
import dev.headroom.jdbi.JdbiHeadroom;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import javax.sql.DataSource;

/**
 * One application process. It plays random stories, and prints how many verdicts it has had, until
 * its standard input closes, as it also does when the test's JVM dies.
 */
public final class Application {
  private static final int BLOCKING_CALLERS = 4;
  private static final Duration PACE = Duration.ofMillis(20);

  /** Where Headroom's connections come from. */
  enum Setup {
    OWN_POOL,
    AUTOCOMMIT_OFF,
    /** A deliberately broken engine, for the checker to catch. */
    ANSWERS_BEFORE_COMMIT
  }

  private final String name;
  private final Caller caller;
  private final Clock clock;
  private final AtomicLong begun = new AtomicLong();
  private volatile boolean stopping;

  private Application(String name, Caller caller, Clock clock) {
    this.clock = clock;
    this.name = name;
    this.caller = caller;
  }

  /**
   * Takes a journal, a {@link Setup}, a timeout, a clock offset, Headroom's URL, the URL for its
   * own transactions, how many asynchronous stories to play at once, and a file for the feed.
   */
  public static void main(String[] args) throws IOException, InterruptedException {
    Path path = Path.of(args[0]);
    Duration timeout = Duration.parse(args[2]);
    JdbiHeadroom.Builder builder =
        switch (Setup.valueOf(args[1])) {
          case OWN_POOL -> JdbiHeadroom.builder(args[4]);
          case AUTOCOMMIT_OFF -> JdbiHeadroom.builder(pool(args[4], 8, null));
          case ANSWERS_BEFORE_COMMIT ->
              JdbiHeadroom.builder(EarlyAnswers.around(pool(args[4], 8, null)));
        };
    Clock clock = Clock.offset(Clock.systemUTC(), Duration.parse(args[3]));
    builder.timeout(timeout).clock(clock);
    // Headroom leaves a joined connection's settings alone, so its owner must bound its waits.
    DataSource business =
        pool(
            args[5] + "&socketTimeout=4000",
            1,
            "SET SESSION innodb_lock_wait_timeout = 1, SESSION wait_timeout = 2");
    try (Journal journal = new Journal(path);
        Follower follower = new Follower(Path.of(args[7]));
        JdbiHeadroom headroom = builder.build()) {
      new Application(path.getFileName().toString(), new Caller(headroom, timeout, journal), clock)
          .run(
              business,
              Integer.parseInt(args[6]),
              // The faults of a broken engine must fall on its batches.
              () ->
                  args[1].equals(Setup.ANSWERS_BEFORE_COMMIT.name()) || follower.readOn(headroom));
    }
  }

  private static DataSource pool(String url, int size, String initSql) {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(url);
    config.setMaximumPoolSize(size);
    config.setAutoCommit(false);
    config.setValidationTimeout(500);
    config.setConnectionInitSql(initSql);
    return new HikariDataSource(config);
  }

  private void run(DataSource business, int asyncStories, BooleanSupplier feed)
      throws IOException, InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < BLOCKING_CALLERS; i++) {
      threads.add(new Thread(() -> play(caller::blocking)));
    }
    threads.add(new Thread(() -> play(story -> joinedAtFirst(story, business))));
    threads.add(new Thread(() -> playAsync(asyncStories)));
    threads.add(new Thread(this::report));
    threads.add(new Thread(() -> follow(feed)));
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          System.getLogger(name).log(System.Logger.Level.ERROR, "A caller died", failure);
          Runtime.getRuntime().halt(1);
        });
    threads.forEach(Thread::start);
    System.in.readAllBytes();
    stopping = true;
    for (Thread thread : threads) {
      thread.join();
    }
  }

  private void joinedAtFirst(Story story, DataSource business) {
    if (story.isFirstCall()) {
      caller.joined(story, business);
    } else {
      caller.blocking(story);
    }
  }

  private void play(Consumer<Story> call) {
    for (Story story = newStory(); !stopping; story = story.isOver() ? newStory() : story) {
      call.accept(story);
      Waits.pause(PACE);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The journal has every result.
  private void playAsync(int stories) {
    BlockingQueue<Story> ready = new LinkedBlockingQueue<>();
    for (int i = 0; i < stories; i++) {
      ready.add(newStory());
    }
    try {
      while (!stopping) {
        Story story = ready.poll(PACE.toMillis(), TimeUnit.MILLISECONDS);
        if (story != null) {
          caller.async(story.isOver() ? newStory() : story).thenAccept(ready::add);
        }
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private void follow(BooleanSupplier readsToTheEnd) {
    while (!stopping) {
      Waits.pause(readsToTheEnd.getAsBoolean() ? PACE.multipliedBy(10) : PACE);
    }
  }

  private void report() {
    while (!stopping) {
      System.out.println(caller.verdicts.get());
      Waits.pause(PACE);
    }
  }

  private Story newStory() {
    return Story.random(name + "-" + begun.incrementAndGet(), clock.instant());
  }
}
