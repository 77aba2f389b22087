package dev.headroom.micrometer;

import static dev.headroom.micrometer.TagValues.name;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.headroom.HeadroomListener;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import dev.headroom.micrometer.TagValues.Failure;
import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Records one Headroom instance's metrics. Pass it to the builder's {@code listener}. The number of
 * series is bounded: a tag's value is a constant or a follower's name, and never a key, an id or a
 * tenant.
 */
public final class HeadroomMetrics implements HeadroomListener {

  private final MeterRegistry registry;
  private final Tags tags;
  private final Clock clock;
  private final Map<Operation, Calls> calls = new ConcurrentHashMap<>();

  // Registered at zero: Prometheus sees no increase in a series that is born with its first event.
  private final Map<RetryCause, Counter> retries = new EnumMap<>(RetryCause.class);
  private final Counter attempts;
  private final Counter exhausted;
  private final Counter unknown;
  private final Counter overloads;
  private final Counter expired;
  private final Counter limitFailures;
  private final Counter writerFailures;
  private final Counter joinedQueued;
  private final DistributionSummary batchSize;

  private volatile long sweepLagNanos;
  private volatile long sweptAtNanos;

  /** Registers the meters that exist from the start. */
  public HeadroomMetrics(MeterRegistry registry) {
    this(registry, Tags.empty());
  }

  /** Adds the tags to every meter, to tell apart several instances in one registry. */
  public HeadroomMetrics(MeterRegistry registry, Iterable<Tag> tags) {
    this.registry = requireNonNull(registry, "registry");
    this.tags = Tags.of(requireNonNull(tags, "tags"));
    clock = registry.config().clock();
    for (RetryCause cause : RetryCause.values()) {
      retries.put(
          cause, counter("retries", "Transactions that had to run again", "cause", name(cause)));
    }
    attempts = counter("attempts", "Transactions begun or joined, retries included");
    exhausted = counter("retries.exhausted", "Calls that failed after being retried");
    unknown = counter("outcomes.unknown", "Calls whose commit may or may not have happened");
    overloads = counter("overloads", "Calls refused because the queue was full");
    expired = counter("holds.expired", "Holds given back at their deadline");
    limitFailures = counter("limit.failures", "Refreshes at which a limit function threw or hung");
    writerFailures = counter("writer.failures", "Calls that failed because of their batch writer");
    joinedQueued = counter("joined.queued", "Joined calls that queued behind another on a counter");
    batchSize =
        DistributionSummary.builder("headroom.batch.size")
            .description("Requests in one transaction")
            .tags(this.tags)
            .register(registry);
  }

  @Override
  public void onStart(IntSupplier queueDepth, boolean sweeperRuns) {
    Gauge.builder("headroom.queue.depth", queueDepth::getAsInt)
        .description("Calls accepted and not yet answered")
        .tags(tags)
        .register(registry);
    if (sweeperRuns) {
      sweptAtNanos = clock.monotonicTime();
      nanosGauge("sweep.lag", "How overdue the last sweep's oldest hold was", () -> sweepLagNanos);
      nanosGauge(
          "sweep.age", "Time since a sweep finished", () -> clock.monotonicTime() - sweptAtNanos);
    }
  }

  @Override
  public void onOutcome(Operation operation, Outcome outcome, long nanos) {
    Calls meters = callsOf(operation);
    meters.duration.record(nanos, NANOSECONDS);
    if (outcome instanceof Outcome.Rejected rejected) {
      meters.notApplied("rejected", rejected.reason()).increment();
    } else {
      meters.applied.increment();
    }
    if (outcome.replayed()) {
      meters.replays.increment();
    }
  }

  @Override
  public void onUncommitted(Operation operation, Outcome.Applied outcome, long nanos) {
    Calls meters = callsOf(operation);
    meters.duration.record(nanos, NANOSECONDS);
    meters.uncommitted().increment();
    if (outcome.replayed()) {
      meters.replays.increment();
    }
  }

  @Override
  public void onLimitFailure(Throwable failure) {
    limitFailures.increment();
  }

  @Override
  public void onWriterFailure(Throwable failure) {
    writerFailures.increment();
  }

  @Override
  public void onJoinedQueue() {
    joinedQueued.increment();
  }

  @Override
  public void onFailure(Operation operation, Throwable failure, long nanos) {
    Failure kind = Failure.of(failure);
    Calls meters = callsOf(operation);
    meters.duration.record(nanos, NANOSECONDS);
    meters.notApplied("failed", kind).increment();
    if (kind == Failure.OVERLOADED) {
      overloads.increment();
    } else if (kind == Failure.OUTCOME_UNKNOWN) {
      unknown.increment();
    }
  }

  @Override
  public void onAttempt(int requests) {
    attempts.increment();
    batchSize.record(requests);
  }

  @Override
  public void onRetry(RetryCause cause) {
    requireNonNull(retries.get(cause)).increment();
  }

  @Override
  public void onRetriesExhausted() {
    exhausted.increment();
  }

  @Override
  public void onExpired(int holds) {
    expired.increment(holds);
  }

  @Override
  public void onSweep(Duration lag) {
    sweepLagNanos = lag.toNanos();
    sweptAtNanos = clock.monotonicTime();
  }

  @Override
  public void onFollower(String name, Supplier<Duration> lag) {
    TimeGauge.builder("headroom.follower.lag", () -> lag.get().toMillis(), MILLISECONDS)
        .description("Age of the oldest change that waits for a follower")
        .tags(tags.and("follower", name))
        .register(registry);
  }

  /** Looks first, because computeIfAbsent may lock even when the key is there. */
  private Calls callsOf(Operation operation) {
    Calls known = calls.get(operation);
    return known != null ? known : calls.computeIfAbsent(operation, Calls::new);
  }

  private Counter counter(String name, String description, String... moreTags) {
    return Counter.builder("headroom." + name)
        .description(description)
        .tags(tags.and(moreTags))
        .register(registry);
  }

  private void nanosGauge(String name, String description, Supplier<Number> nanos) {
    TimeGauge.builder("headroom." + name, nanos, NANOSECONDS)
        .description(description)
        .tags(tags)
        .register(registry);
  }

  /** The meters of one operation. */
  private final class Calls {
    final Timer duration;
    final Counter applied;
    final Counter replays;
    private final String operation;
    private volatile @Nullable Counter uncommitted;
    private final Map<Enum<?>, Counter> byReason = new ConcurrentHashMap<>();

    Calls(Operation of) {
      operation = name(of);
      duration =
          Timer.builder("headroom.call.duration")
              .description("Time from a call to its answer, with queueing and retries")
              .tags(tags.and("operation", operation))
              .register(registry);
      applied = ended("applied", "none");
      replays = counter("replays", "Calls that got an earlier verdict", "operation", operation);
    }

    Counter uncommitted() {
      Counter known = uncommitted;
      if (known == null) {
        known = ended("uncommitted", "none");
        uncommitted = known;
      }
      return known;
    }

    Counter notApplied(String outcome, Enum<?> reason) {
      Counter known = byReason.get(reason);
      return known != null ? known : byReason.computeIfAbsent(reason, r -> ended(outcome, name(r)));
    }

    private Counter ended(String outcome, String reason) {
      return counter(
          "calls", "Writes answered", "operation", operation, "outcome", outcome, "reason", reason);
    }
  }
}
