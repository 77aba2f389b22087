package dev.headroom.docs.recipes;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Outcome;
import dev.headroom.Shortfall;
import dev.headroom.Window;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

record ApiQuota(Headroom headroom, Clock clock) {
  static final Limit BURST =
      Limit.named("api-burst").per(Window.rolling(Duration.ofMinutes(1))).of(60);

  record Customer(String id, int billingDay, long callsPerMonth) {
    Counter quota() {
      Window billingMonth = Window.month(ZoneOffset.UTC).startingOn(billingDay);
      return Limit.named("api-calls").per(billingMonth).of(callsPerMonth).counter(id);
    }
  }

  record Answer(int status, Map<String, String> headers) {}

  Answer admit(Customer customer) {
    Outcome outcome =
        headroom.consume(List.of(customer.quota().line(1), BURST.counter(customer.id()).line(1)));
    return outcome instanceof Outcome.Rejected no
        ? new Answer(429, retryAfter(no.shortfalls()))
        : new Answer(200, Map.of());
  }

  Outcome recordLate(String eventId, Customer customer, Instant happenedAt, long calls) {
    return headroom.charge(eventId, customer.quota().at(happenedAt).line(calls));
  }

  /** The call fits once every counter has room, so the latest time counts, rounded up. */
  private Map<String, String> retryAfter(List<Shortfall> shortfalls) {
    long seconds = 1;
    for (Shortfall shortfall : shortfalls) {
      if (shortfall.resetsAt().isEmpty()) {
        return Map.of();
      }
      Duration wait = Duration.between(clock.instant(), shortfall.resetsAt().get());
      seconds = Math.max(seconds, wait.plusNanos(999_999_999).toSeconds());
    }
    return Map.of("Retry-After", Long.toString(seconds));
  }
}
