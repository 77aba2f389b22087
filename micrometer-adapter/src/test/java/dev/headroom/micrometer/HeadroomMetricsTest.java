package dev.headroom.micrometer;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Counter;
import dev.headroom.HeadroomListener.RetryCause;
import dev.headroom.NotAppliedException;
import dev.headroom.Operation;
import dev.headroom.OutcomeUnknownException;
import dev.headroom.OverloadedException;
import dev.headroom.RequestConflictException;
import dev.headroom.Stock;
import dev.headroom.TransactionRolledBackException;
import dev.headroom.jdbi.BatchWriter;
import dev.headroom.jdbi.JdbiHeadroom;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class HeadroomMetricsTest {
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");

  private final MockClock clock = new MockClock();
  private final MeterRegistry registry = new SimpleMeterRegistry(SimpleConfig.DEFAULT, clock);
  private final HeadroomMetrics metrics = new HeadroomMetrics(registry);
  private final String url = "jdbc:h2:mem:" + UUID.randomUUID();

  @Test
  void countsTheEnginesCallsByOperationOutcomeAndReason() {
    try (JdbiHeadroom headroom = builder().listener(metrics).build()) {
      headroom.restock("delivery", SHOES.line(1)).orThrow();
      headroom.deduct("first", SHOES.line(1)).orThrow();
      headroom.async().deduct("first", SHOES.line(1)).join().orThrow();
      assertThat(headroom.deduct("second", SHOES.line(1)).isApplied()).isFalse();
      assertThatThrownBy(() -> headroom.deduct("first", SHOES.line(2)).orThrow())
          .isInstanceOf(RequestConflictException.class);
    }

    assertThat(calls("restock", "applied", "none")).isOne();
    assertThat(calls("deduct", "applied", "none")).isEqualTo(2);
    assertThat(calls("deduct", "rejected", "insufficient")).isOne();
    assertThat(calls("deduct", "failed", "conflict")).isOne();
    assertThat(count("replays", "operation", "deduct")).isOne();
    assertThat(registry.get("headroom.call.duration").tag("operation", "deduct").timer().count())
        .isEqualTo(4);
    assertThat(count("attempts")).isGreaterThanOrEqualTo(5);
    assertThat(registry.get("headroom.queue.depth").gauge().value()).isZero();
    assertThat(registry.find("headroom.sweep.age").meters()).isEmpty();
  }

  @Test
  void countsAJoinedCallAsAppliedOnlyIfItIsCommitted() {
    try (JdbiHeadroom headroom = builder().listener(metrics).build()) {
      headroom.inTransaction((connection, joined) -> joined.restock("kept", SHOES.line(1)));
      assertThatThrownBy(
              () ->
                  headroom.inTransaction(
                      (connection, joined) -> {
                        joined.restock("undone", SHOES.line(1)).orThrow();
                        throw new IllegalStateException();
                      }))
          .isInstanceOf(IllegalStateException.class);
    }

    assertThat(calls("restock", "applied", "none")).isOne();
    assertThat(calls("restock", "uncommitted", "none")).isOne();
  }

  @Test
  void countsFailuresOfLimitFunctionsFromZero() {
    assertThat(count("limit.failures")).isZero();
    metrics.onLimitFailure(new IllegalStateException());
    assertThat(count("limit.failures")).isOne();
  }

  @Test
  void countsTheCallsThatTheirWriterFailed() {
    BatchWriter<String> broken =
        (connection, applied) -> {
          throw new IllegalStateException("on purpose");
        };
    try (JdbiHeadroom headroom = builder().listener(metrics).build()) {
      assertThat(count("writer.failures")).isZero();
      assertThatThrownBy(
              () -> headroom.with(broken, "row").restock("delivery", SHOES.line(1)).orThrow())
          .isInstanceOf(NotAppliedException.class);
      assertThatThrownBy(
              () ->
                  headroom.inTransaction(
                      (connection, joined) ->
                          joined.with(broken, "row").restock("delivery", SHOES.line(1))))
          .isInstanceOf(NotAppliedException.class);
    }

    assertThat(count("writer.failures")).isEqualTo(2);
  }

  @Test
  void countsAnExpiredHoldAsNoCall() {
    Clock past = Clock.fixed(Instant.parse("2020-01-01T00:00:00Z"), ZoneOffset.UTC);
    try (JdbiHeadroom then = builder().clock(past).build();
        JdbiHeadroom now = builder().listener(metrics).build()) {
      then.restock("delivery", SHOES.line(1)).orThrow();
      then.reserve("cart", Duration.ofMinutes(1), SHOES.line(1)).orThrow();
      now.maintenance().sweep();
    }
    assertThat(count("holds.expired")).isOne();
    assertThat(registry.find("headroom.calls").meters()).isEmpty();
  }

  @Test
  void tellsFailuresApart() {
    List.of(
            new OverloadedException(""),
            new NotAppliedException("", null),
            new OutcomeUnknownException("", null),
            new TransactionRolledBackException("", null),
            new IllegalStateException())
        .forEach(failure -> metrics.onFailure(Operation.CONFIRM_OR_RETAKE, failure, 1));

    assertThat(List.of("overloaded", "not_applied", "outcome_unknown", "rolled_back", "other"))
        .allMatch(reason -> calls("confirm_or_retake", "failed", reason) == 1);
    assertThat(count("overloads")).isOne();
    assertThat(count("outcomes.unknown")).isOne();
  }

  @Test
  void countsAttemptsAndRetriesApartFromCalls() {
    metrics.onAttempt(30);
    metrics.onRetry(RetryCause.DEADLOCK);
    metrics.onAttempt(10);
    metrics.onRetriesExhausted();

    assertThat(count("attempts")).isEqualTo(2);
    assertThat(registry.get("headroom.batch.size").summary().mean()).isEqualTo(20);
    assertThat(count("retries", "cause", "deadlock")).isOne();
    assertThat(count("retries", "cause", "lock_wait")).isZero();
    assertThat(count("retries.exhausted")).isOne();
  }

  @Test
  void theSweepsAgeGrowsUntilOneFinishes() {
    metrics.onStart(() -> 0, true);
    clock.addSeconds(90);
    assertThat(seconds("sweep.age")).isEqualTo(90);

    metrics.onSweep(Duration.ofSeconds(7));
    clock.addSeconds(2);
    assertThat(seconds("sweep.age")).isEqualTo(2);
    assertThat(seconds("sweep.lag")).isEqualTo(7);
  }

  @Test
  void twoInstancesShareARegistryUnderTheirOwnTags() {
    new HeadroomMetrics(registry, Tags.of("db", "a")).onStart(() -> 3, false);
    new HeadroomMetrics(registry, Tags.of("db", "b")).onStart(() -> 8, false);
    // Micrometer holds a gauge's object weakly unless it is told otherwise.
    System.gc();
    assertThat(registry.get("headroom.queue.depth").tag("db", "a").gauge().value()).isEqualTo(3);
    assertThat(registry.get("headroom.queue.depth").tag("db", "b").gauge().value()).isEqualTo(8);
  }

  private JdbiHeadroom.Builder builder() {
    return JdbiHeadroom.builder(url).installSchema().sweeper(false);
  }

  private double calls(String operation, String outcome, String reason) {
    return count("calls", "operation", operation, "outcome", outcome, "reason", reason);
  }

  private double count(String name, String... tags) {
    return registry.get("headroom." + name).tags(tags).counter().count();
  }

  private double seconds(String name) {
    return registry.get("headroom." + name).timeGauge().value(SECONDS);
  }
}
