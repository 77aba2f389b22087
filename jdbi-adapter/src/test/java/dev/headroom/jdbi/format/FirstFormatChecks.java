package dev.headroom.jdbi.format;

import static dev.headroom.jdbi.format.SampleLedger.BOOTS;
import static dev.headroom.jdbi.format.SampleLedger.DAILY;
import static dev.headroom.jdbi.format.SampleLedger.EVERY_WINDOW;
import static dev.headroom.jdbi.format.SampleLedger.LARGEST;
import static dev.headroom.jdbi.format.SampleLedger.PER_BUYER;
import static dev.headroom.jdbi.format.SampleLedger.POINTS;
import static dev.headroom.jdbi.format.SampleLedger.SHOES;
import static dev.headroom.jdbi.format.SampleLedger.SMALLEST;
import static dev.headroom.jdbi.format.SampleLedger.STORIES;
import static dev.headroom.jdbi.format.SampleLedger.TENANT;
import static dev.headroom.jdbi.format.SampleLedger.TTL;
import static dev.headroom.jdbi.format.SampleLedger.WRITTEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Balance;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.HistoryEntry;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Reconciliation;
import dev.headroom.RequestConflictException;
import dev.headroom.RequestRecord;
import dev.headroom.Shortfall;
import dev.headroom.contract.MutableClock;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.format.SampleLedger.Story;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What must hold of {@link SampleLedger} as 0.1.0 stored it, however it was upgraded. */
public abstract class FirstFormatChecks {
  private static final int COUNTERS = 12;

  private final MutableClock clock = new MutableClock(WRITTEN.plusSeconds(30));
  private JdbiHeadroom headroom;

  /** Returns an instance that is about to start on such data. */
  protected abstract JdbiHeadroom.Builder onStoredData();

  @BeforeEach
  void open() {
    headroom = onStoredData().clock(clock).sweeper(false).build();
  }

  @AfterEach
  void reconcile() {
    try (JdbiHeadroom closing = headroom) {
      assertThat(closing.maintenance().reconcile())
          .isEqualTo(new Reconciliation(COUNTERS, 0, List.of()));
    }
  }

  @Test
  void everyIdIsReadAndReplayed() {
    assertBalances();
    for (Story story : STORIES) {
      RequestRecord record = headroom.request(story.id()).orElseThrow();
      assertThat(record.state()).as(story.id()).isEqualTo(story.state());
      assertThat(reasonOf(record.outcome())).as(story.id()).isEqualTo(story.reason());

      for (SampleLedger.Call call : story.calls()) {
        Outcome repeat = call.apply(headroom, story.id());
        // Extending is the one call that is safe to repeat without being recorded.
        assertThat(repeat.replayed() || story.id().equals("extended")).as(story.id()).isTrue();
      }
    }
    assertThatThrownBy(() -> headroom.deduct("deduct", SHOES.line(4)).orThrow())
        .isInstanceOf(RequestConflictException.class);
    assertBalances();

    assertVerdictsInDetail();
    assertHistory();
  }

  @Test
  void openHoldsAreConfirmedOrExpire() {
    Headroom tenant = headroom.tenant(TENANT);
    assertThat(headroom.level(SHOES).held()).isEqualTo("8");

    headroom.confirm("held").orThrow();
    tenant.confirm("held", SHOES.line(1)).orThrow();
    clock.advance(TTL);
    assertThat(headroom.maintenance().sweep()).as("the adjusted one").isEqualTo(1);
    headroom.confirm("extended").orThrow();
    headroom.confirmOrRetake("expired").orThrow();
    headroom.cancel("deduct").orThrow();

    assertThat(headroom.level(SHOES).held()).isZero();
    assertBalance(headroom, SHOES, "80", "36");
    assertBalance(tenant, SHOES, "6", "1");
  }

  @Test
  void aCursorOfTheOldVersionGoesOnIntoNewHistory() {
    long afterHoldCancelled = 26_214_401;
    headroom.refund("new-refund", "deduct", SHOES.line(2)).orThrow();

    assertThat(headroom.history(SHOES, afterHoldCancelled, 10))
        .extracting(HistoryEntry::requestId)
        .containsExactly("adjust", "refund", "new-refund");
    assertThat(headroom.history(SHOES, afterHoldCancelled, 2))
        .extracting(HistoryEntry::cursor)
        .containsExactly(27_262_977L, 28_311_553L);
    assertThat(reasonOf(headroom.refund("one-more", "deduct", SHOES.line(1))))
        .as("the old refund counts")
        .isEqualTo(Reason.EXCEEDS_ORIGINAL);
  }

  private void assertBalances() {
    assertBalance(headroom, SHOES, "80", "40");
    assertBalance(headroom, BOOTS, "8", "2");
    assertBalance(headroom, POINTS, LARGEST.toPlainString(), SMALLEST.toPlainString());
    assertBalance(headroom, DAILY, "60", "25");
    assertBalance(headroom, DAILY.withLimit(99), "60", "25");
    assertBalance(headroom, PER_BUYER, "5", "1");
    assertBalance(headroom, PER_BUYER.withLimit(99), "99", "1");
    EVERY_WINDOW.forEach(counter -> assertBalance(headroom, counter, "9", "4"));
    assertBalance(headroom.tenant(TENANT), SHOES, "6", "4");
  }

  private void assertVerdictsInDetail() {
    assertThat(((Outcome.Rejected) record("deduct-short").outcome()).shortfalls())
        .containsExactly(
            new Shortfall(BOOTS, BigDecimal.valueOf(99), BigDecimal.valueOf(7), Optional.empty()));
    assertThat(record("set-limit").outcome().orThrow().movements().get(0).balance().resetsAt())
        .contains(Instant.parse("2026-03-02T15:00:00Z"));
    assertThat(record("deduct").lines()).containsExactly(SHOES.line(3));
    assertThat(record("deduct").standing()).containsExactly(SHOES.line(2));
    assertThat(record("deduct").recordedAt()).isEqualTo(WRITTEN);
    assertThat(record("refund").originalId()).contains("deduct");
    assertThat(record("held").expiresAt()).contains(WRITTEN.plus(TTL));
    assertThat(headroom.request("purged-deduct")).isEmpty();
  }

  private void assertHistory() {
    var shoes = headroom.history(SHOES, 0, 100);
    assertThat(shoes.get(0).balance())
        .as("goes on from the totals that were carried forward")
        .isEqualTo(new Balance(BigDecimal.valueOf(80), BigDecimal.valueOf(20), Optional.empty()));
    assertThat(shoes.get(shoes.size() - 1).balance()).isEqualTo(headroom.balance(SHOES));
    assertThat(shoes)
        .filteredOn(entry -> entry.requestId().equals("retaken"))
        .extracting(entry -> entry.operation())
        .containsExactly(Operation.RESERVE, Operation.EXPIRE, Operation.CONFIRM_OR_RETAKE);
  }

  private RequestRecord record(String id) {
    return headroom.request(id).orElseThrow();
  }

  private static Reason reasonOf(Outcome outcome) {
    return outcome instanceof Outcome.Rejected rejected ? rejected.reason() : null;
  }

  private static void assertBalance(Headroom view, Counter counter, String limit, String used) {
    Balance balance = view.balance(counter);
    assertThat(balance.limit()).as("limit of %s", counter).isEqualTo(limit);
    assertThat(balance.used()).as("used of %s", counter).isEqualTo(used);
  }
}
