package dev.headroom.jdbi.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.Balance;
import dev.headroom.Counter;
import dev.headroom.Limit;
import dev.headroom.Reconciliation;
import dev.headroom.Reconciliation.Drift;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.OnEveryDatabase;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reconciliation finds what was changed behind Headroom's back. */
class DriftTest extends OnEveryDatabase {
  private static final Counter CREDIT = Limit.named("credit").of(any -> 100).counter("u1");

  private JdbiHeadroom headroom;

  @BeforeEach
  void start() {
    headroom = builder().retention(DAY).build();
  }

  @AfterEach
  void close() {
    headroom.close();
  }

  @ParameterizedTest
  @CsvSource({
    "stock, used_amount, 0, 7",
    "stock, limit_amount, 7, 0",
    "limit, used_amount, 0, 7",
    "limit, limit_amount, 7, 0"
  })
  void aHandMadeUpdateShowsThroughLaterSalesAndPurges(
      String family, String column, int limitOff, int usedOff) {
    Counter counter = family.equals("stock") ? SHOES : CREDIT;
    if (counter.isStock()) {
      headroom.restock("delivery", counter.line(100)).orThrow();
    } else {
      headroom.setLimit("override", counter, 100).orThrow();
    }
    headroom.deduct("before", counter.line(10)).orThrow();
    assertThat(headroom.maintenance().reconcile()).isEqualTo(new Reconciliation(1, 0, List.of()));

    execute("UPDATE headroom_counter SET %1$s = %1$s + 7".formatted(column));
    assertDrift(counter, balance(100, 10), balance(100 + limitOff, 10 + usedOff));

    headroom.deduct("after", counter.line(5)).orThrow();
    assertDrift(counter, balance(100, 15), balance(100 + limitOff, 15 + usedOff));

    clock.advance(DAY.multipliedBy(2));
    assertThat(headroom.maintenance().purge()).isPositive();
    assertDrift(counter, balance(100, 15), balance(100 + limitOff, 15 + usedOff));

    headroom.deduct("after-the-purge", counter.line(1)).orThrow();
    assertDrift(counter, balance(100, 16), balance(100 + limitOff, 16 + usedOff));
  }

  @Test
  void aLimitThatFollowsItsFunctionDriftsUntilTheNextWritePutsItBack() {
    headroom.deduct("before", CREDIT.line(10)).orThrow();
    execute("UPDATE headroom_counter SET limit_amount = 107");
    assertDrift(CREDIT, balance(100, 10), balance(107, 10));

    headroom.deduct("after", CREDIT.line(5)).orThrow();

    assertThat(rowsIn("headroom_counter WHERE limit_amount = 100 AND used_amount = 15")).isOne();
    assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
  }

  @Test
  void theSmallestDriftIsFoundInEveryTenant() {
    headroom.restock("delivery", SHOES.line(1)).orThrow();
    for (String tenant : List.of("acme", "Acme", "서울 점")) {
      headroom.tenant(tenant).restock("delivery", SHOES.line(1)).orThrow();
    }
    execute("UPDATE headroom_counter SET used_amount = 0.00000001 WHERE tenant <> 'Acme'");

    assertThat(headroom.maintenance().reconcile().drifts())
        .extracting(drift -> drift.tenant().orElse(""), Drift::counter)
        .containsExactlyInAnyOrder(tuple("", SHOES), tuple("acme", SHOES), tuple("서울 점", SHOES));
  }

  @Test
  void driftIsFoundInTheLastOfSeveralChunks() {
    headroom.importStock(
        "import",
        IntStream.range(1_000, 2_100).mapToObj(i -> WAREHOUSE.counter("s" + i).line(5)).toList(),
        item -> {},
        done -> {});
    execute("UPDATE headroom_counter SET used_amount = 1 WHERE item_key = 's2099'");

    assertThat(headroom.maintenance().reconcile())
        .isEqualTo(
            new Reconciliation(
                1_100,
                1,
                List.of(
                    new Drift(
                        Optional.empty(),
                        WAREHOUSE.counter("s2099"),
                        balance(5, 0),
                        balance(5, 1)))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"s1000", "s1500", "s1700", "s2099"})
  void aRowThatWasDeletedByHandIsFoundWhereverItStood(String key) {
    headroom.importStock(
        "import",
        IntStream.range(1_000, 2_100).mapToObj(i -> WAREHOUSE.counter("s" + i).line(5)).toList(),
        item -> {},
        done -> {});
    execute("DELETE FROM headroom_counter WHERE item_key = '" + key + "'");

    assertDrift(WAREHOUSE.counter(key), balance(5, 0), balance(0, 0));
  }

  private void assertDrift(Counter counter, Balance expected, Balance actual) {
    assertThat(headroom.maintenance().reconcile().drifts())
        .containsExactly(new Drift(Optional.empty(), counter, expected, actual));
  }

  private static Balance balance(long limit, long used) {
    return new Balance(BigDecimal.valueOf(limit), BigDecimal.valueOf(used), Optional.empty());
  }
}
