package dev.headroom.model;

import static java.math.BigDecimal.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Balance;
import dev.headroom.Counter;
import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Shortfall;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the model says that a call gets. */
sealed interface Expected {
  /** Fails unless the outcome or exception is what was expected. */
  void verify(Object answer, boolean replayed);

  default void verify(Object answer) {
    verify(answer, false);
  }

  record Replayed(Expected first) implements Expected {
    @Override
    public void verify(Object answer, boolean replayed) {
      first.verify(answer, true);
    }
  }

  record Thrown(Class<? extends RuntimeException> type) implements Expected {
    @Override
    public void verify(Object answer, boolean replayed) {
      assertThat(answer).isInstanceOf(type);
    }
  }

  record Rejected(Reason reason, List<Shortfall> shortfalls) implements Expected {
    Rejected(Reason reason) {
      this(reason, List.of());
    }

    @Override
    public void verify(Object answer, boolean replayed) {
      assertThat(answer).as("expected %s", this).isInstanceOf(Outcome.Rejected.class);
      Outcome.Rejected actual = (Outcome.Rejected) answer;
      assertThat(actual.reason()).isEqualTo(reason);
      assertThat(actual.shortfalls()).containsExactlyInAnyOrderElementsOf(shortfalls);
      assertThat(actual.replayed()).as("replayed").isEqualTo(replayed);
    }
  }

  /**
   * The model expires a hold at its deadline, while a movement's balance may count it until it is
   * swept. {@code unswept} is the most by which {@code used} may differ for that reason.
   */
  record Applied(
      List<Movement> movements, Optional<Instant> expiresAt, Map<Counter, BigDecimal> unswept)
      implements Expected {
    static final Applied NOTHING_MOVED = new Applied(List.of(), Optional.empty(), Map.of());

    Applied until(Instant deadline) {
      return new Applied(movements, Optional.of(deadline), unswept);
    }

    @Override
    public void verify(Object answer, boolean replayed) {
      assertThat(answer).as("expected %s", this).isInstanceOf(Outcome.Applied.class);
      Outcome.Applied actual = (Outcome.Applied) answer;
      assertThat(actual.movements().stream().map(this::asIfSwept))
          .containsExactlyInAnyOrderElementsOf(movements);
      assertThat(actual.expiresAt()).isEqualTo(expiresAt);
      assertThat(actual.replayed()).as("replayed").isEqualTo(replayed);
    }

    private Movement asIfSwept(Movement actual) {
      Balance balance = actual.balance();
      for (Movement expected : movements) {
        BigDecimal excess = balance.used().subtract(expected.balance().used());
        if (expected.counter().equals(actual.counter())
            && excess.signum() > 0
            && excess.compareTo(unswept.getOrDefault(actual.counter(), ZERO)) <= 0) {
          Balance swept =
              new Balance(balance.limit(), expected.balance().used(), balance.resetsAt());
          return new Movement(actual.counter(), actual.usedChange(), actual.limitChange(), swept);
        }
      }
      return actual;
    }
  }
}
