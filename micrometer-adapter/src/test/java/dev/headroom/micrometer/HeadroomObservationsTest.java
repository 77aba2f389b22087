package dev.headroom.micrometer;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.CallListener;
import dev.headroom.Counter;
import dev.headroom.Limit;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import dev.headroom.RequestConflictException;
import dev.headroom.Stock;
import dev.headroom.jdbi.JdbiHeadroom;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.tck.TestObservationRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HeadroomObservationsTest {
  private static final Counter SHOES = Stock.named("secret-name").counter("secret-key");

  /** Refuses an observation that is started or stopped twice, or out of order. */
  private final TestObservationRegistry registry = TestObservationRegistry.create();

  private final List<Observation.Context> calls = new CopyOnWriteArrayList<>();
  private final String url = "jdbc:h2:mem:" + UUID.randomUUID();
  private final JdbiHeadroom headroom = start(url, new SimpleMeterRegistry(), registry);

  private static JdbiHeadroom start(
      String url, MeterRegistry meters, ObservationRegistry observations) {
    JdbiHeadroom.Builder builder = JdbiHeadroom.builder(url);
    builder.listener(new HeadroomMetrics(meters));
    builder.listener(new HeadroomObservations(observations));
    return builder.installSchema().sweeper(false).build();
  }

  @BeforeEach
  void stock() {
    headroom.restock("secret-delivery", SHOES.line(100)).orThrow();
    registry
        .observationConfig()
        .observationHandler(
            new ObservationHandler<>() {
              @Override
              public boolean supportsContext(Observation.Context context) {
                return "headroom.call".equals(context.getName());
              }

              @Override
              public void onStop(Observation.Context context) {
                calls.add(context);
              }
            });
  }

  @AfterEach
  void close() {
    headroom.close();
    assertThat(registry.getCurrentObservation()).isNull();
  }

  @Test
  void everyWayToCallIsAChildOfTheCallersObservation() {
    Observation request = Observation.createNotStarted("request", registry);
    request.observe(
        () -> {
          headroom.note("secret-note").deduct("secret-1", SHOES.line(1)).orThrow();
          headroom.async().deduct("secret-2", SHOES.line(1)).join().orThrow();
          headroom.inTransaction((connection, joined) -> joined.deduct("secret-3", SHOES.line(1)));
          assertThat(registry.getCurrentObservation()).isSameAs(request);
        });

    assertThat(values("mode")).containsExactly("blocking", "async", "joined");
    assertThat(calls)
        .allSatisfy(
            call -> {
              assertThat(call.getParentObservation()).isSameAs(request);
              assertThat(call.getContextualName()).isEqualTo("headroom deduct");
              assertThat(call.getAllKeyValues().toString()).doesNotContain("secret");
            });
    assertThat(values("outcome")).containsOnly("applied");
    assertThat(values("headroom.batch.size")).containsOnly("1");
    assertThat(values("headroom.attempts")).containsOnly("1");
    assertThat(values("headroom.batch.id")).doesNotHaveDuplicates();
  }

  @Test
  void aRejectionIsNoErrorAndAFailureIs() {
    assertThat(headroom.deduct("big", SHOES.line(101)).isApplied()).isFalse();
    assertThat(headroom.deduct("big", SHOES.line(101)).replayed()).isTrue();
    assertThatThrownBy(() -> headroom.deduct("big", SHOES.line(1)).orThrow())
        .isInstanceOf(RequestConflictException.class);
    headroom.close();
    assertThat(headroom.async().deduct("late", SHOES.line(1))).isCompletedExceptionally();

    assertThat(values("reason"))
        .containsExactly("insufficient", "insufficient", "conflict", "not_applied");
    assertThat(values("headroom.replayed")).containsExactly("false", "true", null, null);
    assertThat(values("headroom.attempts")).endsWith("0");
    assertThat(calls)
        .map(call -> call.getError() != null)
        .containsExactly(false, false, true, true);
  }

  @Test
  void callsThatQueueShowTheirWaitAndTheBatchTheyShare() throws Exception {
    List<CompletableFuture<Outcome>> queued = new ArrayList<>();
    headroom.inTransaction(
        (connection, joined) -> {
          joined.deduct("holder", SHOES.line(1)).orThrow();
          calls.clear();
          for (int i = 0; i < 20; i++) {
            queued.add(headroom.async().deduct("order-" + i, SHOES.line(1)));
          }
          Thread.sleep(300);
          return null;
        });
    queued.forEach(call -> call.join().orThrow());

    Map<String, Long> sizes =
        values("headroom.batch.id").stream().collect(groupingBy(id -> id, counting()));
    assertThat(calls).hasSize(20);
    assertThat(sizes).hasSizeLessThan(20);
    assertThat(values("headroom.batch.size"))
        .isEqualTo(
            values("headroom.batch.id").stream().map(id -> sizes.get(id).toString()).toList());
    assertThat(values("headroom.wait.ms")).anyMatch(wait -> Double.parseDouble(wait) >= 100);
  }

  @Test
  void whatALimitFunctionDoesShowsWithinTheCall() {
    List<String> current = new CopyOnWriteArrayList<>();
    Limit spend =
        Limit.named("spend")
            .of(
                counter -> {
                  current.add(registry.getCurrentObservation().getContext().getName());
                  return 5;
                });

    headroom.deduct("first", spend.counter("m").line(1)).orThrow();

    assertThat(current).containsExactly("headroom.call");
  }

  @Test
  void followsNothingWithoutAHandlerOrWhenTurnedOff() {
    registry.observationConfig().observationPredicate((name, context) -> false);

    assertThat(List.of(ObservationRegistry.create(), registry))
        .map(off -> new HeadroomObservations(off).onCall(Operation.DEDUCT, CallListener.Mode.ASYNC))
        .containsOnly(CallListener.NONE);
  }

  @Test
  void aBrokenHandlerChangesNoOutcomeAndLeavesNoScope() {
    registry
        .observationConfig()
        .observationHandler(
            new ObservationHandler<>() {
              @Override
              public boolean supportsContext(Observation.Context context) {
                return true;
              }

              @Override
              public void onStop(Observation.Context context) {
                throw new IllegalStateException("on purpose");
              }
            });

    assertThat(headroom.deduct("first", SHOES.line(1)).isApplied()).isTrue();
    assertThat(headroom.async().deduct("second", SHOES.line(1)).join().isApplied()).isTrue();
  }

  private List<String> values(String key) {
    return calls.stream()
        .map(
            call ->
                call.getAllKeyValues().stream().filter(pair -> pair.getKey().equals(key)).findAny())
        .map(pair -> pair.isPresent() ? pair.get().getValue() : null)
        .toList();
  }
}
