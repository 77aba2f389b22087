package dev.headroom.jdbi.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.headroom.Change;
import dev.headroom.Counter;
import dev.headroom.CursorExpiredException;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Reconciliation;
import dev.headroom.Rejection;
import dev.headroom.Window;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.OnEveryDatabase;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A damaged row costs its own reader that row, and nobody else anything. */
class DamagedFeedTest extends OnEveryDatabase {
  private static final String GAP = "(gap)";
  private static final Counter BOOTS = WAREHOUSE.counter("boots");

  private JdbiHeadroom headroom;
  private Headroom x;
  private Headroom y;

  @BeforeEach
  void start() {
    headroom = builder().retention(DAY).build();
    x = headroom.tenant("x");
    y = headroom.tenant("y");
  }

  @AfterEach
  void close() {
    headroom.close();
  }

  @Test
  void aPageOfHistoryIsAGapForItsTenantAlone() {
    deliver(x, "x-1", BOOTS);
    deliver(y, "y-1", SHOES);
    deliver(x, "x-2", SHOES);
    damage("kind = 'H' AND body LIKE '%x-1%'");

    assertThat(follow(y::changes)).containsExactly("y-1");
    deliver(x, "x-3", BOOTS);
    assertThat(follow(x::changes)).containsExactly("x-2", GAP, "x-3");
    assertThat(follow(headroom.maintenance()::changes))
        .containsExactlyInAnyOrder("y-1", "x-2", GAP, "x-3");
    assertThat(headroom.maintenance().reconcile().drifts())
        .map(Reconciliation.Drift::counter)
        .containsExactly(BOOTS);
    assertRetentionGoesOn();
  }

  @Test
  void aQueuedTransactionIsAGapForWhoeverMissesIt() {
    deliver(x, "x-1", BOOTS);
    deliver(y, "y-1", SHOES);
    damage("kind = 'P' AND body LIKE '%boots%'");
    assertThat(headroom.maintenance().reconcile().damaged()).hasSize(1);

    assertThat(follow(y::changes)).containsExactly("y-1");
    assertThat(follow(headroom::changes)).isEmpty();
    assertThat(follow(headroom.maintenance()::changes)).containsExactlyInAnyOrder("y-1", GAP);
    assertThat(headroom.maintenance().reconcile().damaged()).hasSize(1);
    deliver(x, "x-2", BOOTS);
    assertThat(follow(x::changes)).containsExactlyInAnyOrder(GAP, "x-2");
    assertRetentionGoesOn();
  }

  @Test
  void theOnlyTenantIsToldAtOnceOfAQueuedTransaction() {
    deliver(headroom, "lost", BOOTS);
    deliver(headroom, "kept", SHOES);
    damage("kind = 'P' AND body LIKE '%boots%'");

    assertThat(follow(headroom::changes)).containsExactly("kept", GAP);
    deliver(headroom, "next", BOOTS);
    assertThat(follow(headroom::changes)).containsExactly("kept", GAP, "next");
  }

  @Test
  void retentionGetsPastAQueuedTransactionThatNobodyHasRead() {
    deliver(x, "x-1", BOOTS);
    deliver(y, "y-1", SHOES);
    damage("kind = 'P' AND body LIKE '%boots%'");

    assertRetentionGoesOn();
  }

  @ParameterizedTest
  @ValueSource(strings = {"kind = 'F' AND body LIKE '%x-1%'", "kind = 'A' AND position = 1"})
  void aPublishedRowIsAGap(String row) {
    deliver(x, "x-1", SHOES);
    assertThat(follow(x::changes)).hasSize(1);
    deliver(y, "y-1", SHOES);
    deliver(x, "x-2", SHOES);
    damage(row);

    assertThat(follow(y::changes)).containsExactly("y-1");
    assertThat(follow(x::changes)).containsExactly(row.contains("'F'") ? GAP : "x-1", "x-2");
    assertThat(follow(headroom.maintenance()::changes)).containsExactly(GAP, "y-1", "x-2");
    assertThat(headroom.maintenance().reconcile().damaged()).hasSize(1);
    assertThat(headroom.maintenance().forgetTenant("y")).isPositive();
    assertRetentionGoesOn();
  }

  @Test
  void theHeadIsWorkedOutAgain() {
    for (int i = 1; i <= 5; i++) {
      deliver(y, "y-" + i, SHOES);
      assertThat(follow(y::changes)).hasSize(i);
    }
    damage("kind = 'P' AND body LIKE '%lostBefore%'");
    deliver(y, "y-6", SHOES);

    assertThat(follow(y::changes)).containsExactly("y-1", "y-2", "y-3", "y-4", "y-5", "y-6");
    assertThat(headroom.maintenance().reconcile().damaged()).isEmpty();
  }

  @Test
  void reconciliationNamesALinkAndGoesOn() {
    deliver(y, "y-1", SHOES);
    y.reserve("cart", MINUTE, SHOES.line(1)).orThrow();
    clock.advance(MINUTE);
    assertThat(headroom.maintenance().sweep()).isOne();
    damage("kind = 'R' AND position = 1");

    Reconciliation result = headroom.maintenance().reconcile();

    assertThat(result.drifts()).isEmpty();
    assertThat(result.damaged()).singleElement().asString().contains("'y'", "cart");
    assertRetentionGoesOn();
  }

  @ParameterizedTest
  @ValueSource(strings = {"J", "R"})
  void theOtherRejectionsAreListed(String kind) {
    for (String id : List.of("first", "second", "third")) {
      assertThat(y.note(id).deduct(id, SHOES.line(1)).isApplied()).isFalse();
      clock.advance(MINUTE);
    }
    damage("kind = '" + kind + "' AND body LIKE '%second%'");

    assertThat(y.rejections(SHOES, "", 10))
        .map(Rejection::requestId)
        .containsExactly("third", "first");
    assertThat(headroom.maintenance().reconcile().damaged()).hasSize(1);
  }

  @Test
  void theOtherItemsAreListed() {
    deliver(y, "y-1", BOOTS);
    deliver(y, "y-2", SHOES);
    execute("UPDATE headroom_counter SET details = '{cut sho' WHERE item_key = 'boots'");

    assertThat(y.list(WAREHOUSE, "", 10)).map(level -> level.counter()).containsExactly(SHOES);
    assertThat(headroom.maintenance().reconcile().drifted()).isOne();
    assertRetentionGoesOn();
  }

  @Test
  void retentionGetsPastATenantWithADamagedWindow() {
    Counter daily = Limit.named("daily").per(Window.day(ZoneOffset.UTC)).of(9).counter("ann");
    x.consume(daily.line(1)).orThrow();
    deliver(y, "y-1", SHOES);
    execute("UPDATE headroom_counter SET zone = 'Nowhere' WHERE tenant = 'x'");
    clock.advance(DAY.multipliedBy(3));

    headroom.maintenance().purge();

    assertThat(y.request("y-1")).isEmpty();
  }

  @Test
  void aQueuedTransactionThatDoesNotFitItsPagesIsAGap() {
    x.restock("x-1", List.of(SHOES.line(1), BOOTS.line(1))).orThrow();
    deliver(y, "y-1", SHOES);
    execute(
        "UPDATE headroom_ledger SET body = REPLACE(body, 'stock/warehouse/boots', 'nonsense') WHERE kind = 'P'");

    assertThat(follow(y::changes)).containsExactly("y-1");
    assertThat(follow(x::changes)).containsExactly("x-1", GAP);
  }

  @Test
  void aTenantWithADamagedRequestIsForgottenWhole() {
    deliver(x, "x-1", SHOES);
    x.reserve("cart", DAY, SHOES.line(1)).orThrow();
    x.confirm("cart").orThrow();
    damage("kind = 'R' AND body LIKE '%CONFIRMED%'");

    headroom.maintenance().forgetTenant("x");

    assertThat(follow(headroom.maintenance()::changes)).isEmpty();
  }

  @Test
  void aCounterWithDamagedHistoryCanBeForgotten() {
    deliver(x, "x-1", BOOTS);
    execute("UPDATE headroom_ledger SET body = ? WHERE kind = 'H'", "{\"note\": cut sho");

    x.forget(BOOTS);

    assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
  }

  private void deliver(Headroom tenant, String id, Counter item) {
    clock.advance(MINUTE);
    tenant.restock(id, item.line(5)).orThrow();
  }

  private static void damage(String where) {
    assertThat(execute("UPDATE headroom_ledger SET body = ? WHERE " + where, "{cut sho")).isOne();
  }

  private void assertRetentionGoesOn() {
    clock.advance(DAY.multipliedBy(2));
    headroom.maintenance().purge();
    assertThat(requestsInTheLedger()).isZero();
    assertThat(headroom.maintenance().reconcile().damaged()).isEmpty();
  }

  /** Reads as the manual says to, and notes each gap. */
  private static List<String> follow(BiFunction<String, Integer, List<Change>> feed) {
    List<String> read = new ArrayList<>();
    for (String cursor = ""; ; ) {
      String after = cursor;
      List<Change> page = new ArrayList<>();
      CursorExpiredException gap =
          catchThrowableOfType(
              CursorExpiredException.class, () -> page.addAll(feed.apply(after, 100)));
      if (gap != null) {
        assertThat(gap).hasMessageContaining("damaged");
        read.add(GAP);
        cursor = gap.resumeAfter();
      } else if (page.isEmpty()) {
        return read;
      } else {
        page.forEach(change -> read.add(change.requestId()));
        cursor = page.get(page.size() - 1).cursor();
      }
    }
  }
}
