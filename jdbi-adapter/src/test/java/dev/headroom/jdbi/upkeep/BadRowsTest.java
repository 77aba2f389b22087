package dev.headroom.jdbi.upkeep;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Counter;
import dev.headroom.Reconciliation;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.OnEveryDatabase;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A row that is locked or damaged holds up no other. */
class BadRowsTest extends OnEveryDatabase {
  private static final int CHUNK = 3;
  private static final int GOOD = 4;
  private static final Counter BOOTS = WAREHOUSE.counter("boots");
  private static final String GARBAGE = "{cut sho";

  private JdbiHeadroom headroom;
  private Handle rival;

  @BeforeEach
  void stockUp() throws SQLException {
    headroom = builder().sweepChunk(CHUNK).retention(DAY).build();
    headroom.restock("boots", BOOTS.line(100)).orThrow();
    headroom.restock("shoes", SHOES.line(100)).orThrow();
    rival = Jdbi.open(fixture.connect());
  }

  @AfterEach
  void close() throws SQLException {
    unlock();
    rival.close();
    headroom.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, CHUNK + 1})
  void holdsExpireAlthoughTheirRequestsAreLocked(int bad) {
    holdsFallDue(bad, SHOES);
    IntStream.range(0, bad).forEach(i -> lockRequest("bad-" + i));

    assertThat(sweepOnceThrough(bad)).isEqualTo(bad + GOOD);
    assertAllShoesAreBack(0);
  }

  @Test
  void sweepingGetsPastALockedCounter() throws SQLException {
    int bad = CHUNK + 1;
    holdsFallDue(bad, BOOTS);
    headroom.in(rival).restock("uncommitted", BOOTS.line(1)).orThrow();

    assertThat(sweepOnceThrough(bad)).isEqualTo(GOOD);

    unlock();
    assertTheRestIsSwept();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, CHUNK + 1})
  void holdsExpireAlthoughTheirRequestsAreDamaged(int bad) {
    holdsFallDue(bad, SHOES);
    IntStream.range(0, bad).forEach(i -> damageRequest("bad-" + i));

    assertThat(sweepOnceThrough(bad)).isEqualTo(bad + GOOD);
    assertAllShoesAreBack(bad);
  }

  @Test
  void aCallOnADamagedHoldFailsAtOnceAndNamesIt() {
    headroom.reserve("cart-7", MINUTE, SHOES.line(1)).orThrow();
    damageRequest("cart-7");
    assertThat(headroom.maintenance().reconcile().damaged())
        .singleElement()
        .asString()
        .contains("cart-7");

    try (JdbiHeadroom other = builder().build()) {
      List<ThrowingCallable> calls =
          List.of(
              () -> other.confirm("cart-7").orThrow(),
              () -> other.release("cart-7").orThrow(),
              () -> other.reserve("cart-7", MINUTE, SHOES.line(1)).orThrow(),
              () -> other.request("cart-7").orElseThrow(),
              () -> other.inTransaction((connection, joined) -> joined.confirm("cart-7")));
      for (ThrowingCallable call : calls) {
        long start = System.nanoTime();
        assertThatThrownBy(call).hasMessageContainingAll("cart-7", "damaged");
        assertThat(Duration.ofNanos(System.nanoTime() - start))
            .as("far less than the timeout")
            .isLessThan(MINUTE.dividedBy(12));
      }
      assertThat(other.deduct("next", SHOES.line(1)).isApplied()).isTrue();
      assertThat(other.balance(SHOES).used()).isEqualTo("2");
    }
  }

  @Test
  void purgingGetsPastALockedAndADamagedRequest() throws SQLException {
    IntStream.range(0, 10).forEach(i -> headroom.deduct("sale-" + i, SHOES.line(1)).orThrow());
    damageRequest("sale-2");
    lockRequest("sale-7");
    clock.advance(DAY.multipliedBy(2));

    headroom.maintenance().purge();
    assertThat(requestsInTheLedger()).isEqualTo(2);

    unlock();
    headroom.maintenance().purge();
    assertThat(headroom.request("sale-7")).isEmpty();
  }

  @Test
  void purgingAndReconcilingGetPastADamagedHistoryPage() {
    String damage = "UPDATE headroom_ledger SET body = ? WHERE kind = 'H' AND body LIKE '%boots%'";
    assertThat(execute(damage, GARBAGE)).isOne();
    headroom.tenant("later").restock("shoes", SHOES.line(1)).orThrow();
    clock.advance(DAY.multipliedBy(2));

    headroom.maintenance().purge();

    assertThat(headroom.history(SHOES, 0, 10)).isEmpty();
    assertThat(headroom.tenant("later").request("shoes")).isEmpty();
    assertThat(headroom.maintenance().reconcile().drifts())
        .extracting(Reconciliation.Drift::counter)
        .containsExactly(BOOTS);
  }

  /** The bad holds fall due first, so they fill the first chunk. */
  private void holdsFallDue(int bad, Counter ofTheBad) {
    for (int i = 0; i < bad; i++) {
      headroom.reserve("bad-" + i, MINUTE, ofTheBad.line(1)).orThrow();
    }
    for (int i = 0; i < GOOD; i++) {
      headroom.reserve("good-" + i, MINUTE.plusSeconds(1), SHOES.line(1)).orThrow();
    }
    clock.advance(MINUTE.multipliedBy(2));
  }

  private int sweepOnceThrough(int bad) {
    int chunks = (bad + GOOD + CHUNK - 1) / CHUNK;
    return IntStream.range(0, chunks).map(i -> headroom.maintenance().sweep()).sum();
  }

  private void assertAllShoesAreBack(int damagedRequests) {
    assertThat(rowsIn("headroom_hold")).isZero();
    assertThat(rowsIn("headroom_counter WHERE used_amount <> 0")).isZero();
    Reconciliation result = headroom.maintenance().reconcile();
    assertThat(result.drifted()).isZero();
    assertThat(result.damaged()).hasSize(damagedRequests);
  }

  /** Headroom takes a moment to notice that a lock is gone. */
  private void assertTheRestIsSwept() {
    long deadline = System.nanoTime() + MINUTE.toNanos();
    while (rowsIn("headroom_hold") > 0 && deadline - System.nanoTime() > 0) {
      headroom.maintenance().sweep();
    }
    assertThat(rowsIn("headroom_hold")).isZero();
  }

  private void lockRequest(String id) {
    String lock =
        "SELECT 1 FROM headroom_ledger WHERE tenant = '' AND kind = 'R' AND subject = ? AND position = 0 AND token = 0 FOR UPDATE";
    assertThat(rival.select(lock, (Object) id.getBytes(UTF_8)).mapTo(int.class).list()).hasSize(1);
  }

  private void unlock() throws SQLException {
    rival.getConnection().rollback();
  }

  private static void damageRequest(String id) {
    String damage = "UPDATE headroom_ledger SET body = ? WHERE kind = 'R' AND subject = ?";
    assertThat(execute(damage, GARBAGE, id.getBytes(UTF_8))).isEqualTo(1);
  }
}
