package dev.headroom.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.Counter;
import dev.headroom.HeadroomListener.RetryCause;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Stock;
import dev.headroom.jdbi.JdbiHeadroom;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Writers on all three nodes of a Galera cluster, with Headroom's default timeout. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class GaleraTest {
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Cluster cluster = new Cluster();
  private final List<JdbiHeadroom> writers = new ArrayList<>();
  private Retries retries;

  @BeforeEach
  void start() {
    cluster.empty();
    retries = new Retries();
    for (int node = 0; node < 3; node++) {
      writers.add(builder(node).build());
    }
  }

  private JdbiHeadroom.Builder builder(int node) {
    return JdbiHeadroom.builder(cluster.urlFrom(node)).listener(retries).sweeper(false);
  }

  @AfterEach
  void reconcileAndStop() {
    try {
      writers.forEach(writer -> assertThat(writer.maintenance().reconcile().drifts()).isEmpty());
    } finally {
      writers.forEach(JdbiHeadroom::close);
      writers.clear();
    }
  }

  @AfterAll
  void stopCluster() {
    cluster.close();
  }

  @Test
  void oneItemSellsOutExactlyAndConflictsAreRetriedAndCounted() {
    writers.get(0).restock("delivery", SHOES.line(5_000)).orThrow();
    AtomicInteger sold = new AtomicInteger();
    AtomicLong slowest = new AtomicLong();

    Crowd.run(
        30,
        caller -> {
          for (int i = 0; i < 200; i++) {
            long start = System.nanoTime();
            Outcome outcome = writers.get(caller % 3).deduct(caller + "-" + i, SHOES.line(1));
            slowest.accumulateAndGet(System.nanoTime() - start, Math::max);
            if (outcome instanceof Outcome.Rejected no) {
              assertThat(no.reason()).isEqualTo(Reason.INSUFFICIENT);
              assertThat(no.shortfalls().get(0).available()).isZero();
            } else {
              sold.incrementAndGet();
            }
          }
        });

    System.out.printf(
        "Sell-out: retries %s, slowest call %d ms%n", retries, slowest.get() / 1_000_000);
    assertThat(sold).hasValue(5_000);
    assertThat(retries.of(RetryCause.DEADLOCK)).isPositive();
    assertUsedOnEveryNode(5_000);
  }

  @Test
  void anIdSentToAllNodesAtOnceIsAppliedOnce() {
    writers.get(0).restock("delivery", SHOES.line(1_000)).orThrow();
    AtomicInteger firsts = new AtomicInteger();

    for (int i = 0; i < 100; i++) {
      String id = "order-" + i;
      Crowd.run(
          3,
          node ->
              firsts.addAndGet(
                  writers.get(node).deduct(id, SHOES.line(1)).orThrow().replayed() ? 0 : 1));
    }

    assertThat(firsts).hasValue(100);
    assertUsedOnEveryNode(100);
  }

  @Test
  void ofAConfirmAnExpiryAndAReleaseOnlyOneWins() {
    writers.get(0).restock("delivery", SHOES.line(1_000)).orThrow();
    int confirmed = 0;
    Clock ahead = Clock.offset(Clock.systemUTC(), HOUR.multipliedBy(2));
    try (JdbiHeadroom late = builder(1).clock(ahead).build()) {
      for (int i = 0; i < 100; i++) {
        String id = "order-" + i;
        boolean joined = i % 2 == 0;
        writers.get(i % 3).reserve(id, HOUR, SHOES.line(1)).orThrow();
        AtomicInteger confirms = new AtomicInteger();
        AtomicInteger undoings = new AtomicInteger();
        Crowd.run(
            3,
            node -> {
              if (node == 0) {
                Outcome outcome =
                    joined
                        ? writers.get(0).inTransaction(20, (connection, h) -> h.confirm(id))
                        : writers.get(0).confirm(id);
                if (outcome instanceof Outcome.Rejected no) {
                  assertThat(no.reason()).isIn(Reason.EXPIRED, Reason.RELEASED);
                } else {
                  confirms.incrementAndGet();
                }
              } else if (node == 1) {
                undoings.addAndGet(late.maintenance().sweep());
              } else if (writers.get(2).release(id) instanceof Outcome.Applied released) {
                undoings.addAndGet(released.movements().size());
              }
            });
        assertThat(confirms.get() + undoings.get()).as(id).isEqualTo(1);
        confirmed += confirms.get();
      }
    }

    assertUsedOnEveryNode(confirmed);
  }

  @Test
  void killingANodeUnderLoadLosesNothingThatWasAnswered() {
    writers.get(0).restock("delivery", SHOES.line(100_000_000)).orThrow();
    Map<String, Integer> answered = new ConcurrentHashMap<>();
    AtomicBoolean done = new AtomicBoolean();
    // The others commit nothing until they have given the dead node up, after about 6 s.
    for (int node = 0; node < 3; node++) {
      writers.set(node, builder(node).timeout(PATIENCE).build()).close();
    }

    try (Crowd load =
        new Crowd(
            12,
            caller -> {
              for (int i = 0; !done.get(); i++) {
                String id = caller + "-" + i;
                assertThat(writers.get(caller % 3).deduct(id, SHOES.line(1)).orThrow().replayed())
                    .isFalse();
                answered.put(id, caller % 3);
              }
            })) {
      try {
        for (int victim = 0; victim < 3; victim++) {
          awaitAnswersToEveryWriter(answered);
          cluster.nodes.get(victim).kill();
          awaitAnswersToEveryWriter(answered);
          cluster.nodes.get(victim).restart();
        }
      } finally {
        done.set(true);
      }
    }

    System.out.printf("Three kills: %d answered, retries %s%n", answered.size(), retries);
    assertUsedOnEveryNode(answered.size());
    List<CompletableFuture<Outcome>> repeats = new ArrayList<>();
    for (String id : answered.keySet()) {
      repeats.add(writers.get(0).async().deduct(id, SHOES.line(1)));
      if (repeats.size() % 500 == 0) {
        repeats.get(repeats.size() - 1).join();
      }
    }
    assertThat(repeats).allMatch(repeat -> repeat.join().orThrow().replayed());
  }

  private static void awaitAnswersToEveryWriter(Map<String, Integer> answered) {
    for (int writer = 0; writer < 3; writer++) {
      int which = writer;
      long before = answered.values().stream().filter(w -> w == which).count();
      await()
          .atMost(PATIENCE)
          .until(() -> answered.values().stream().filter(w -> w == which).count() > before + 50);
    }
  }

  @Test
  void aNodeThatIsNotReadyIsWaitedFor() {
    writers.get(0).restock("delivery", SHOES.line(1)).orThrow();
    try (JdbiHeadroom onlyThere =
            JdbiHeadroom.builder(cluster.nodes.get(2).url())
                .listener(retries)
                .timeout(PATIENCE)
                .sweeper(false)
                .build();
        Handle admin = cluster.direct(2).open()) {
      CompletableFuture<Outcome> call;
      // The node then answers with error 1047, as it does when it is cut off from the others.
      admin.execute("SET GLOBAL wsrep_reject_queries = ALL");
      try {
        call = onlyThere.async().deduct("order", SHOES.line(1));
        await()
            .atMost(PATIENCE)
            .until(() -> retries.of(RetryCause.CONNECTION) > 1 || call.isDone());
      } finally {
        admin.execute("SET GLOBAL wsrep_reject_queries = NONE");
      }

      assertThat(call.join().isApplied()).isTrue();
    }
  }

  /** Reads each node's own copy. */
  private void assertUsedOnEveryNode(int used) {
    String query = "SET STATEMENT wsrep_sync_wait = 1 FOR SELECT used_amount FROM headroom_counter";
    for (int node = 0; node < 3; node++) {
      assertThat(Sql.list(cluster.direct(node), Integer.class, query)).containsExactly(used);
    }
  }
}
