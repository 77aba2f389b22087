package dev.headroom.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Change;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import dev.headroom.OutcomeUnknownException;
import dev.headroom.Reason;
import dev.headroom.Stock;
import dev.headroom.StoreHeadroom;
import dev.headroom.internal.memory.MemoryStore;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class AfterCommitTest {
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");

  @Test
  void anErrorBetweenTheCommitAndTheAnswerDoesNotRunAConsumeAgain() {
    AtomicBoolean armed = new AtomicBoolean();
    InterceptedStore.Interceptor failsOnce =
        (method, proceed) -> {
          Object result = proceed.get();
          if (method.equals("close") && armed.getAndSet(false)) {
            throw new OutOfMemoryError("made up");
          }
          return result;
        };
    InterceptedStore store = new InterceptedStore(new MemoryStore(), () -> failsOnce);

    try (StoreHeadroom headroom = StoreHeadroom.builder(store).sweeper(false).build()) {
      headroom.restock("delivery", SHOES.line(10)).orThrow();
      armed.set(true);

      assertThatThrownBy(() -> headroom.consume(SHOES.line(1)))
          .isInstanceOf(OutcomeUnknownException.class);
      assertThat(headroom.balance(SHOES).used()).isOne();
    }
  }

  @Test
  void aStepWithAWriterFindsItsOwnVerdictAfterALostCommit() {
    Duration ttl = Duration.ofMinutes(5);
    assertThat(afterALostCommit(view -> view.confirm("order")).isApplied()).isTrue();
    assertThat(afterALostCommit(view -> view.release("order")).isApplied()).isTrue();
    assertThat(afterALostCommit(view -> view.extend("order", ttl)).isApplied()).isTrue();
    assertThat(afterALostCommit(view -> view.confirm("order", SHOES.line(2))))
        .isEqualTo(new Outcome.Rejected(Reason.EXCEEDS_ORIGINAL, List.of(), false));
    assertThat(afterALostCommit(view -> view.confirm("unknown")))
        .isEqualTo(new Outcome.Rejected(Reason.UNKNOWN_REQUEST, List.of(), false));
    assertThat(afterALostCommit(view -> view.refund("back", "unknown", SHOES.line(1))))
        .isEqualTo(new Outcome.Rejected(Reason.UNKNOWN_REQUEST, List.of(), false));
  }

  /** The step's commit gets no answer, and another node cancels the hold before the next try. */
  private static Outcome afterALostCommit(Function<Headroom, Outcome> step) {
    MemoryStore data = new MemoryStore();
    AtomicBoolean armed = new AtomicBoolean();
    AtomicInteger writerRuns = new AtomicInteger();
    try (StoreHeadroom other = StoreHeadroom.builder(data).sweeper(false).build()) {
      InterceptedStore.Interceptor losesTheAnswer =
          (method, proceed) -> {
            if (method.equals("runWriters")) {
              writerRuns.incrementAndGet();
              return null;
            }
            Object result = proceed.get();
            if (method.equals("commit") && armed.get()) {
              throw new StoreException(StoreException.Kind.UNAVAILABLE, "made up", null);
            }
            if (method.equals("close") && armed.getAndSet(false)) {
              other.cancel("order").orThrow();
            }
            return result;
          };
      InterceptedStore store = new InterceptedStore(data, () -> losesTheAnswer);
      try (StoreHeadroom headroom = StoreHeadroom.builder(store).sweeper(false).build()) {
        headroom.restock("delivery", SHOES.line(10)).orThrow();
        headroom.reserve("order", Duration.ofMinutes(1), SHOES.line(1)).orThrow();
        armed.set(true);

        Outcome outcome = step.apply(headroom.with(new StoreWriter<String>() {}, ""));

        assertThat(armed).isFalse();
        assertThat(writerRuns).hasValue(1);
        assertThat(outcome.replayed()).isFalse();
        return outcome;
      }
    }
  }

  @Test
  void anExtensionWhoseAnswerIsLostMovesTheDeadlineOnce() {
    Instant start = Instant.parse("2027-02-01T00:00:00Z");
    AtomicReference<Instant> now = new AtomicReference<>(start);
    AtomicBoolean armed = new AtomicBoolean();
    InterceptedStore.Interceptor losesTheAnswer =
        (method, proceed) -> {
          Object result = proceed.get();
          if (method.equals("commit") && armed.getAndSet(false)) {
            now.set(start.plusSeconds(1));
            throw new StoreException(StoreException.Kind.UNAVAILABLE, "made up", null);
          }
          return result;
        };
    try (StoreHeadroom headroom =
        StoreHeadroom.builder(new InterceptedStore(new MemoryStore(), () -> losesTheAnswer))
            .clock(((InstantSource) now::get).withZone(ZoneOffset.UTC))
            .sweeper(false)
            .build()) {
      headroom.restock("delivery", SHOES.line(10)).orThrow();
      headroom.reserve("order", Duration.ofMinutes(1), SHOES.line(1)).orThrow();
      armed.set(true);

      assertThat(headroom.extend("order", Duration.ofMinutes(5)).orThrow().expiresAt())
          .contains(start.plusSeconds(300));
      assertThat(headroom.changes("", 10))
          .map(Change::operation)
          .containsExactly(Operation.RESTOCK, Operation.RESERVE, Operation.EXTEND);
    }
  }
}
