package dev.headroom.bench.subject;

import static java.util.Objects.requireNonNull;

import dev.headroom.Change;
import dev.headroom.Headroom;
import dev.headroom.Operation;
import dev.headroom.bench.driver.Audited;
import dev.headroom.bench.driver.Callers;
import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Sample;
import dev.headroom.bench.driver.Turn;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.HdrHistogram.Histogram;

/** Follows the changes of one counter, of which the load takes one unit at a time. */
final class FeedCase implements Turn {
  private static final int PAGE = 5_000;
  private static final Duration POLL = Duration.ofMillis(20);

  private final HeadroomCounters counters;
  private final Headroom reader;
  private final Turn load;
  private String cursor = "";
  private long used;

  FeedCase(HeadroomCounters counters, Turn load) {
    this.counters = counters;
    this.reader = counters.anotherInstance().headroom();
    this.load = load;
  }

  @Override
  public Sample take(Duration length) throws Exception {
    Histogram millis = new Histogram(3);
    AtomicBoolean writing = new AtomicBoolean(true);
    AtomicReference<Sample> written = new AtomicReference<>(new Sample());
    Callers.run(
        1,
        () -> {},
        () -> follow(writing, millis),
        () -> {
          try {
            written.set(load.take(length));
          } finally {
            writing.set(false);
          }
        });
    Audited.expect("units that the feed told of", counters.totals().used(), used);
    return requireNonNull(written.get())
        .put(new Metric("Median delay, ms"), (double) millis.getValueAtPercentile(50))
        .put(new Metric("Longest delay, ms"), (double) millis.getMaxValue());
  }

  private void follow(AtomicBoolean writing, Histogram millis) throws InterruptedException {
    while (true) {
      boolean isLast = !writing.get();
      List<Change> changes = reader.changes(cursor, PAGE);
      Instant now = Instant.now();
      for (Change change : changes) {
        cursor = change.cursor();
        if (change.operation() == Operation.DEDUCT) {
          // A change that is missing, repeated or out of order breaks the count.
          Audited.expect(
              "units used after a change",
              ++used,
              change.movements().get(0).balance().used().longValueExact());
          millis.recordValue(Math.max(0, Duration.between(change.at(), now).toMillis()));
        }
      }
      if (changes.size() < PAGE) {
        if (isLast) {
          return;
        }
        Thread.sleep(POLL.toMillis());
      }
    }
  }
}
