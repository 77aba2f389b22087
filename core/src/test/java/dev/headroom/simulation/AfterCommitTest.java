package dev.headroom.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Change;
import dev.headroom.Counter;
import dev.headroom.Operation;
import dev.headroom.OutcomeUnknownException;
import dev.headroom.Stock;
import dev.headroom.StoreHeadroom;
import dev.headroom.internal.memory.MemoryStore;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class AfterCommitTest {
  @Test
  void anErrorBetweenTheCommitAndTheAnswerDoesNotRunAConsumeAgain() {
    Counter shoes = Stock.named("warehouse").counter("shoes");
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
      headroom.restock("delivery", shoes.line(10)).orThrow();
      armed.set(true);

      assertThatThrownBy(() -> headroom.consume(shoes.line(1)))
          .isInstanceOf(OutcomeUnknownException.class);
      assertThat(headroom.balance(shoes).used()).isOne();
    }
  }

  @Test
  void aConfirmWithRowsIsNotCalledRejectedIfItWasCancelledAfterALostCommit() {
    Counter shoes = Stock.named("warehouse").counter("shoes");
    MemoryStore data = new MemoryStore();
    AtomicBoolean armed = new AtomicBoolean();
    try (StoreHeadroom other = StoreHeadroom.builder(data).sweeper(false).build()) {
      InterceptedStore.Interceptor losesTheAnswer =
          (method, proceed) -> {
            Object result = method.equals("runWriter") ? null : proceed.get();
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
        headroom.restock("delivery", shoes.line(10)).orThrow();
        headroom.reserve("order", Duration.ofMinutes(1), shoes.line(1)).orThrow();
        armed.set(true);

        assertThatThrownBy(() -> headroom.with(new StoreWriter<String>() {}, "").confirm("order"))
            .isInstanceOf(OutcomeUnknownException.class);
      }
    }
  }

  @Test
  void anExtensionWhoseAnswerIsLostMovesTheDeadlineOnce() {
    Counter shoes = Stock.named("warehouse").counter("shoes");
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
      headroom.restock("delivery", shoes.line(10)).orThrow();
      headroom.reserve("order", Duration.ofMinutes(1), shoes.line(1)).orThrow();
      armed.set(true);

      assertThat(headroom.extend("order", Duration.ofMinutes(5)).orThrow().expiresAt())
          .contains(start.plusSeconds(300));
      assertThat(headroom.changes("", 10))
          .map(Change::operation)
          .containsExactly(Operation.RESTOCK, Operation.RESERVE, Operation.EXTEND);
    }
  }
}
