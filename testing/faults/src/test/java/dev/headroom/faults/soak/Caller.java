package dev.headroom.faults.soak;

import dev.headroom.NotAppliedException;
import dev.headroom.Outcome;
import dev.headroom.TransactionRolledBackException;
import dev.headroom.faults.Waits;
import dev.headroom.faults.soak.Journal.Mode;
import dev.headroom.jdbi.JdbiHeadroom;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import javax.sql.DataSource;

/** Makes a story's next call in one of the three ways, and journals it. */
final class Caller {
  /** Verdicts on calls that ran on their own. */
  final AtomicLong verdicts = new AtomicLong();

  private final JdbiHeadroom headroom;
  private final Duration timeout;
  private final Journal journal;

  Caller(JdbiHeadroom headroom, Duration timeout, Journal journal) {
    this.headroom = headroom;
    this.timeout = timeout;
    this.journal = journal;
  }

  void blocking(Story story) {
    journal.asking(story.step(), Mode.BLOCKING);
    Supplier<Outcome> write;
    try {
      write = story.step().prepare(story.step().through(headroom), headroom);
    } catch (NotAppliedException e) {
      heard(story, Told.NOT_APPLIED, Duration.ZERO);
      return;
    }
    long started = System.nanoTime();
    Told told;
    try {
      told = Told.of(write.get());
    } catch (RuntimeException e) {
      told = Told.of(e);
    }
    heardOnItsOwn(story, told, started);
  }

  CompletableFuture<Story> async(Story story) {
    journal.asking(story.step(), Mode.ASYNC);
    Supplier<CompletableFuture<Outcome>> write;
    try {
      write = story.step().prepare(story.step().through(headroom).async(), headroom);
    } catch (NotAppliedException e) {
      heard(story, Told.NOT_APPLIED, Duration.ZERO);
      return CompletableFuture.completedFuture(story);
    }
    long started = System.nanoTime();
    return write
        .get()
        .handle(
            (outcome, failure) -> {
              heardOnItsOwn(story, failure == null ? Told.of(outcome) : Told.of(failure), started);
              return story;
            });
  }

  /** Runs the call in a transaction with a row of the application's own, and mostly commits it. */
  void joined(Story story, DataSource pool) {
    Step step = story.step();
    journal.asking(step, Mode.JOINED);
    Told told = Told.ROLLED_BACK;
    try (Connection connection = pool.getConnection()) {
      try (PreparedStatement insert =
          connection.prepareStatement("INSERT INTO business_row VALUES (?)")) {
        insert.setString(1, step.key());
        insert.executeUpdate();
      }
      Told answer;
      try {
        answer =
            Told.of(
                step.prepare(step.through(headroom.in(connection)), headroom.in(connection)).get());
      } catch (NotAppliedException e) {
        // The transaction must still be usable, and hold nothing of the call.
        answer = Told.NOT_APPLIED;
      }
      if (ThreadLocalRandom.current().nextInt(10) == 0) {
        connection.rollback();
      } else {
        told = answer.isVerdict() ? Told.UNKNOWN : Told.ROLLED_BACK;
        connection.commit();
        told = answer;
      }
    } catch (SQLException | TransactionRolledBackException e) {
      // What is known of the transaction is already noted.
    } catch (RuntimeException e) {
      told = Told.of(e);
    }
    heard(story, told, Duration.ZERO);
  }

  private void heardOnItsOwn(Story story, Told told, long started) {
    if (told.isVerdict()) {
      verdicts.incrementAndGet();
    }
    heard(story, told, Waits.since(started).minus(timeout));
  }

  private void heard(Story story, Told told, Duration overdue) {
    journal.told(story.step(), told, overdue);
    story.heard(told);
  }
}
