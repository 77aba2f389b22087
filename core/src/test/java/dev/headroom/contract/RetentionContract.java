package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.HistoryEntry;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.Maintenance;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Reconciliation;
import dev.headroom.RequestState;
import dev.headroom.Window;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a purge deletes and spares. Reconciliation must be clean after each test. */
abstract class RetentionContract extends Topic {
  private static final Duration RETENTION = Duration.ofDays(2);

  /** Long enough for the day of {@link #START} to be older than the retention too. */
  private static final Duration LONG_ENOUGH = Duration.ofDays(4);

  private static final Counter MONTHLY =
      Limit.named("spend").per(Window.month(SEOUL)).of(100).counter("m-1");

  private Maintenance upkeep;

  RetentionContract(Way way) {
    super(way);
  }

  @BeforeEach
  void startANodeWithARetention() {
    upkeep = nodeWithRetention();
  }

  @Test
  void oldRequestsAndHistoryGoInEveryTenantAndBalancesStay() {
    Counter forEver = Limit.named("per-buyer").of(3).counter("u-1");
    List<Headroom> tenants = List.of(headroom, headroom.tenant("t"), headroom.tenant("서울 점"));
    for (Headroom tenant : tenants) {
      applied(tenant.restock("delivery", SHOES.line(10)));
      applied(tenant.deduct("old", List.of(SHOES.line(3), forEver.line(2))));
    }
    clock.advance(Duration.ofSeconds(1));
    tenants.forEach(tenant -> applied(tenant.deduct("recent", SHOES.line(1))));
    clock.advance(RETENTION);

    assertThat(upkeep.purge()).isPositive();
    assertThat(upkeep.purge()).isZero();

    for (Headroom tenant : tenants) {
      assertThat(tenant.request("old")).isEmpty();
      assertThat(tenant.request("recent")).isPresent();
      assertThat(tenant.balance(SHOES)).isEqualTo(balance(10, 4));
      assertThat(tenant.balance(forEver)).isEqualTo(balance(3, 2));
      assertThat(tenant.history(SHOES, 0, 10))
          .singleElement()
          .returns("recent", HistoryEntry::requestId)
          .returns(balance(10, 4), HistoryEntry::balance);
    }
    assertThat(upkeep.reconcile()).isEqualTo(new Reconciliation(6, 0, List.of()));
  }

  @Test
  void aPurgedIdIsUnknownAndCanBeUsedAgain() {
    receive(SHOES.line(10));
    applied(headroom.deduct("order", SHOES.line(3)));

    purgeAfter(LONG_ENOUGH);

    rejected(Reason.UNKNOWN_REQUEST, headroom.refund("refund", "order", SHOES.line(1)));
    applied(headroom.deduct("order", SHOES.line(2)));
    assertUsed(SHOES, 5);
  }

  @Test
  void aRefundRenewsItsOriginal() {
    receive(SHOES.line(10));
    applied(headroom.deduct("order", SHOES.line(3)));
    clock.advance(LONG_ENOUGH);
    applied(headroom.refund("refund", "order", SHOES.line(1)));

    upkeep.purge();

    applied(headroom.cancel("order"));
    assertUsed(SHOES, 0);
  }

  @Test
  void aRequestThatOutlivesItsHistoryKeepsItsFirstVerdict() {
    receive(SHOES.line(10));
    Headroom other = anotherNode();
    applied(other.deduct("elsewhere", SHOES.line(1)));
    Outcome renewed = applied(headroom.deduct("renewed", SHOES.line(3)));
    Outcome held = applied(other.reserve("held", LONG_ENOUGH.plus(DAY), SHOES.line(2)));
    clock.advance(LONG_ENOUGH);
    applied(headroom.refund("refund", "renewed", SHOES.line(1)));

    upkeep.purge();

    assertThat(headroom.history(SHOES, 0, 10))
        .map(HistoryEntry::requestId)
        .containsExactly("held", "refund");
    assertReplays(renewed, other.deduct("renewed", SHOES.line(3)));
    assertReplays(held, headroom.reserve("held", DAY, SHOES.line(2)));
  }

  @Test
  void anOpenHoldAndItsFinishedWindowAreSpared() {
    receive(SHOES.line(10));
    applied(headroom.reserve("cart", Duration.ofDays(9), List.of(SHOES.line(4), DAILY.line(30))));

    purgeAfter(LONG_ENOUGH);

    assertState("cart", RequestState.HELD);
    applied(headroom.confirm("cart", List.of(SHOES.line(1), DAILY.line(10))));
    assertUsed(SHOES, 1);
    assertThat(headroom.balance(DAILY, START)).isEqualTo(balance(100, 10, MIDNIGHT));
  }

  @Test
  void aDueHoldIsSparedUntilItIsGivenBack() {
    receive(SHOES.line(10));
    applied(headroom.reserve("cart", TTL, SHOES.line(10)));

    purgeAfter(LONG_ENOUGH);
    assertThat(upkeep.sweep()).isEqualTo(1);
    purgeAfter(LONG_ENOUGH);

    assertThat(headroom.request("cart")).isEmpty();
    applied(headroom.deduct("order", SHOES.line(10)));
  }

  @Test
  void theCurrentWindowKeepsItsRequestsAndHistory() {
    var first = applied(headroom.deduct("order", MONTHLY.line(60)));
    var refused = rejected(Reason.INSUFFICIENT, headroom.deduct("greedy", MONTHLY.line(60)));
    applied(headroom.deduct("of-a-finished-day", DAILY.line(5)));

    purgeAfter(LONG_ENOUGH);

    assertReplays(first, headroom.deduct("order", MONTHLY.line(60)));
    assertReplays(refused, headroom.deduct("greedy", MONTHLY.line(60)));
    assertThat(headroom.history(MONTHLY, START, 0, 10)).hasSize(1);
    assertUsed(MONTHLY, 60);
    assertThat(headroom.request("of-a-finished-day")).isEmpty();
    assertThat(upkeep.reconcile().checked()).as("the day's row is gone").isEqualTo(1);
  }

  @Test
  void aRefundAfterItsWindowWasPurgedGivesNothingToToday() {
    applied(headroom.deduct("order", dayAndMonth(30)));
    purgeAfter(LONG_ENOUGH);
    assertThat(upkeep.reconcile().checked()).as("the day's row is gone").isEqualTo(1);
    applied(headroom.deduct("today", DAILY.line(50)));

    applied(headroom.refund("refund", "order", dayAndMonth(10)));

    assertUsed(MONTHLY, 20);
    assertUsed(DAILY, 50);
    assertThat(headroom.balance(DAILY, START)).isEqualTo(balance(100, 0, MIDNIGHT));
    rejected(Reason.EXCEEDS_ORIGINAL, headroom.refund("too-much", "order", DAILY.line(21)));
  }

  @Test
  void aSettlementAfterItsWindowWasPurgedTakesNothingFromToday() {
    applied(headroom.reserve("job", TTL, dayAndMonth(30)));
    clock.advance(TTL);
    assertThat(upkeep.sweep()).isEqualTo(1);
    purgeAfter(LONG_ENOUGH);
    assertThat(upkeep.reconcile().checked()).as("the day's row is gone").isEqualTo(1);

    applied(headroom.settle("job", dayAndMonth(40)));

    assertUsed(MONTHLY, 40);
    assertUsed(DAILY, 0);
    assertThat(headroom.balance(DAILY, START).used()).isEqualTo(n(40));
    assertThat(upkeep.reconcile().drifts()).isEmpty();
    purgeAfter(LONG_ENOUGH);
    assertThat(upkeep.reconcile().checked()).as("and goes again").isEqualTo(1);
  }

  @Test
  void reconciliationRaisesNoFalseAlarmDuringWritesAndPurges() {
    int writers = 3;
    int rounds = 25;
    receive(SHOES.line(1_000));
    Maintenance otherNode = nodeWithRetention();
    CountDownLatch writing = new CountDownLatch(writers);
    List<Runnable> chores =
        List.of(
            upkeep::purge,
            otherNode::purge,
            () -> {
              // Time stands still during a check, as a real one takes far less than the retention.
              clock.advance(Duration.ofHours(13));
              assertThat(upkeep.reconcile().drifts()).isEmpty();
            });

    Race.of(
        writers + chores.size(),
        thread -> {
          if (thread < writers) {
            try {
              sell("order-" + thread + "-", rounds);
            } finally {
              writing.countDown();
            }
          } else {
            do {
              chores.get(thread - writers).run();
            } while (writing.getCount() > 0);
          }
          return thread;
        });

    assertUsed(SHOES, (long) writers * rounds);
  }

  @Test
  void aWindowWhoseZoneHasChangedIsNotPurgedWhileItIsCurrent() {
    Counter inUtc = Limit.named("spend").per(Window.day(ZoneOffset.UTC)).of(100).counter("m-1");
    applied(headroom.deduct("a", DAILY.line(60)));
    applied(headroom.deduct("b", inUtc.line(39)));

    purgeAllOlderThanAnHourAt(Instant.parse("2030-05-15T18:00:00Z"));

    rejected(Reason.INSUFFICIENT, headroom.deduct("c", inUtc.line(100)));
    assertUsed(inUtc, 99);
  }

  @Test
  void aWindowAndItsRequestsStayUntilItHasEndedInEveryZone() {
    Counter farWest = Limit.named("spend").per(Window.day(ZoneOffset.MIN)).of(100).counter("m-1");
    Instant endsThere = Instant.parse("2030-05-16T18:00:00Z");
    Outcome first = applied(headroom.deduct("order", DAILY.line(60)));

    purgeAllOlderThanAnHourAt(endsThere.minusSeconds(1));

    assertUsed(farWest, 60);
    assertReplays(first, headroom.deduct("order", farWest.line(60)));
    purgeAfter(LONG_ENOUGH);
    assertThat(headroom.balance(DAILY, START).used()).isZero();
  }

  @Test
  void anUndoOfAPurgedIdSaysThatNoSuchRequestWasKnown() {
    receive(SHOES.line(10));
    applied(headroom.deduct("order", SHOES.line(3)));
    applied(headroom.reserve("cart", TTL, SHOES.line(2)));
    applied(headroom.confirm("cart"));

    purgeAfter(LONG_ENOUGH);

    assertThat(applied(headroom.cancel("order")).early()).isTrue();
    assertThat(applied(headroom.release("cart")).early()).isTrue();
    assertUsed(SHOES, 5);
  }

  @Test
  void theHistoryOfAnOpenHoldStaysUntilItIsOver() {
    receive(SHOES.line(10));
    applied(headroom.reserve("cart", Duration.ofDays(9), List.of(SHOES.line(4), DAILY.line(30))));
    clock.advance(Duration.ofSeconds(1));
    applied(headroom.adjust("more", "cart", List.of(SHOES.line(5), DAILY.line(30))));

    purgeAfter(LONG_ENOUGH);

    assertThat(headroom.history(SHOES, 0, 10))
        .extracting(HistoryEntry::requestId, HistoryEntry::balance)
        .contains(tuple("cart", balance(10, 4)), tuple("more", balance(10, 5)));
    assertThat(headroom.history(DAILY, START, 0, 10))
        .extracting(HistoryEntry::requestId)
        .containsExactly("cart");

    applied(headroom.confirm("cart"));
    purgeAfter(LONG_ENOUGH);
    assertThat(headroom.history(SHOES, 0, 10)).isEmpty();
  }

  private void sell(String idPrefix, int rounds) {
    for (int i = 0; i < rounds; i++) {
      applied(headroom.deduct(idPrefix + i, List.of(SHOES.line(1), DAILY.line(1))));
    }
  }

  private Maintenance nodeWithRetention() {
    return start(settings -> settings.retention(RETENTION)).view().maintenance();
  }

  private void purgeAllOlderThanAnHourAt(Instant now) {
    Headroom eager = start(settings -> settings.retention(Duration.ofHours(1))).view();
    clock.set(now);
    eager.maintenance().purge();
  }

  private void purgeAfter(Duration time) {
    clock.advance(time);
    upkeep.purge();
  }

  /** The month, which is still current, keeps the request after its day has been purged. */
  private static List<Line> dayAndMonth(long amount) {
    return List.of(DAILY.line(amount), MONTHLY.line(amount));
  }

  @Test
  void anUnsweptHoldIsNoDriftOnceItsIdIsUsedAgain() {
    receive(SHOES.line(5));
    applied(headroom.reserve("cart", TTL, SHOES.line(3)));
    clock.advance(DAY);
    keeping(HOUR).maintenance().purge();

    assertThat(applied(headroom.cancel("cart")).early()).isTrue();

    assertThat(headroom.maintenance().planRepairs()).isEmpty();
    assertAvailable(SHOES, 5);
  }
}
