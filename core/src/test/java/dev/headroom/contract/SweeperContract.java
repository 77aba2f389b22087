package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Headroom;
import dev.headroom.HeadroomListener;
import dev.headroom.HistoryEntry;
import dev.headroom.Maintenance;
import dev.headroom.Operation;
import dev.headroom.RequestState;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Expired holds are given back in bounded chunks, by hand or in the background. */
abstract class SweeperContract extends Topic {
  private final StoreFixture<?> fixture;

  SweeperContract(Way way) {
    super(way);
    this.fixture = way.fixture();
  }

  @Test
  void aSweepTakesOneChunkOfDueHoldsFromAllTenants() {
    Maintenance maintenance = start(settings -> settings.sweepChunk(3)).view().maintenance();
    Headroom tenant = headroom.tenant("t");
    for (int i = 0; i < 4; i++) {
      applied(headroom.reserve("cart-" + i, TTL, DAILY.line(1)));
      applied(tenant.reserve("cart-" + i, TTL, DAILY.line(1)));
    }
    applied(headroom.reserve("later", TTL.plusSeconds(1), DAILY.line(7)));
    clock.advance(TTL);

    assertThat(Stream.generate(maintenance::sweep).limit(4)).containsExactly(3, 3, 2, 0);

    assertThat(expiriesOf(tenant)).hasSize(4);
    assertUsed(DAILY, 7);
  }

  @Test
  void aSweepThatStopsAmongTheRowsWhichALossGaveAHoldLeavesNoDrift() {
    applied(headroom.restock("delivery", SHOES.line(3), START.plus(DAY)));
    applied(headroom.reserve("cart", TTL, SHOES.line(3)));
    applied(headroom.writeOff("broken", SHOES.line(1)));
    clock.advance(TTL);
    Maintenance maintenance = start(settings -> settings.sweepChunk(1)).view().maintenance();

    maintenance.sweep();

    assertThat(maintenance.reconcile().drifts()).isEmpty();
    assertOnHand(SHOES, 2);
  }

  @Test
  void sweepersOnTwoNodesGiveBackEachHoldOnce() throws InterruptedException {
    List<String> ids = IntStream.range(0, 40).mapToObj(i -> "cart-" + i).toList();
    Race.of(ids.size(), i -> applied(headroom.reserve(ids.get(i), TTL, DAILY.line(2))));
    Semaphore expired = new Semaphore(0);
    HeadroomListener listener =
        new HeadroomListener() {
          @Override
          public void onExpired(int holds) {
            expired.release(holds);
          }
        };
    for (int node = 0; node < 2; node++) {
      start(
          s ->
              s.sweeper(true)
                  .sweepInterval(Duration.ofMillis(10))
                  .sweepChunk(7)
                  .listener(listener));
    }

    clock.advance(TTL);

    assertThat(expired.tryAcquire(ids.size(), PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
    assertThat(expiriesOf(headroom)).containsExactlyInAnyOrderElementsOf(ids);
    assertUsed(DAILY, 0);
  }

  @Test
  void theSweeperRunsByDefaultAndTakes500HoldsAtATime() throws Exception {
    IntStream.range(0, 501)
        .mapToObj(i -> headroom.async().reserve("cart-" + i, TTL, DAILY.withLimit(501).line(1)))
        .toList()
        .forEach(answer -> applied(answer.join()));
    clock.advance(TTL);
    CompletableFuture<Integer> afterOneSweep = new CompletableFuture<>();
    HeadroomListener listener =
        new HeadroomListener() {
          @Override
          public void onSweep(Duration lag) {
            // A sweep passes over a counter whose server is too slow to tell from a lock.
            int expired = expiriesOf(headroom).size();
            if (expired > 0) {
              afterOneSweep.complete(expired);
            }
          }
        };

    try (AutoCloseable unused =
        fixture.start(s -> s.clock(clock).timeout(PATIENCE).listener(listener))) {
      assertThat(afterOneSweep.get(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isEqualTo(500);
    }
  }

  @Test
  void aSweeperThatIsSwitchedOffLeavesDueHoldsAlone() throws InterruptedException {
    applied(headroom.reserve("cart", TTL, DAILY.line(1)));
    clock.advance(TTL);

    start(settings -> settings.sweeper(false).sweepInterval(Duration.ofMillis(10)));
    Thread.sleep(100);

    assertThat(expiriesOf(headroom)).isEmpty();
    assertThat(headroom.maintenance().sweep()).isEqualTo(1);
  }

  @Test
  void aRetentionPurgesInTheBackground() throws InterruptedException {
    applied(headroom.deduct("order", DAILY.line(1)));
    clock.advance(Duration.ofDays(2));

    start(settings -> settings.retention(Duration.ofSeconds(1)));

    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (headroom.request("order").isPresent() && deadline - System.nanoTime() > 0) {
      Thread.sleep(20);
    }
    assertThat(headroom.request("order")).isEmpty();
  }

  @Test
  void nothingIsPurgedWithoutARetention() {
    applied(headroom.deduct("order", DAILY.line(1)));
    clock.advance(Duration.ofDays(20_000));

    assertThatThrownBy(headroom.maintenance()::purge).isInstanceOf(IllegalStateException.class);

    assertState("order", RequestState.APPLIED);
    assertThat(headroom.history(DAILY, START, 0, 10)).hasSize(1);
  }

  private static List<String> expiriesOf(Headroom tenant) {
    return tenant.history(DAILY, START, 0, 10_000).stream()
        .filter(entry -> entry.operation() == Operation.EXPIRE)
        .map(HistoryEntry::requestId)
        .toList();
  }
}
