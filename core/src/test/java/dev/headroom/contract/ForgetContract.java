package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Change;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Window;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the API shows after a counter or a tenant is erased. */
abstract class ForgetContract extends Topic {
  ForgetContract(Way way) {
    super(way);
  }

  @Test
  void aCounterGoesInEveryWindowAndOthersKeepTheirs() {
    Counter neighbour = SPEND.of(100).counter("m-1-b");
    receive(SHOES.line(9));
    Headroom noted = headroom.note("Kim");
    applied(noted.deduct("order", List.of(SHOES.line(2), DAILY.line(30), neighbour.line(1))));
    assertThat(headroom.changes("", 9)).hasSize(2);
    clock.advance(DAY);
    applied(noted.reserve("cart", TTL, List.of(SHOES.line(3), DAILY.line(40))));
    rejected(Reason.INSUFFICIENT, noted.deduct("refused", DAILY.line(999)));

    assertThat(headroom.forget(DAILY)).isPositive();

    assertThat(headroom.forget(DAILY)).isZero();
    assertThat(headroom.balance(DAILY, START).used()).isZero();
    assertUsed(DAILY, 0);
    assertThat(headroom.openHolds(DAILY, "", 9)).isEmpty();
    assertThat(headroom.rejections(DAILY, "", 9)).isEmpty();
    assertThat(headroom.balance(neighbour, START).used()).isEqualTo(n(1));
    assertThat(headroom.history(SHOES, 0, 9)).hasSize(3).allMatch(entry -> entry.note().isEmpty());
    assertThat(headroom.changes("", 9))
        .hasSize(3)
        .allMatch(change -> change.note().isEmpty())
        .flatMap(Change::movements)
        .map(Movement::counter)
        .doesNotContain(DAILY);
    assertThat(
            headroom
                .deduct("order", List.of(SHOES.line(2), DAILY.line(30), neighbour.line(1)))
                .replayed())
        .isTrue();
    assertThat(headroom.deduct("refused", DAILY.line(999)))
        .isEqualTo(new Outcome.Rejected(Reason.INSUFFICIENT, List.of(), true));
    assertUsed(SHOES, 5);
    applied(headroom.confirm("cart"));
    applied(headroom.cancel("order"));
    assertUsed(SHOES, 3);
    applied(headroom.deduct("anew", DAILY.line(100)));
  }

  @Test
  void aLongHistoryGoesInChunks() {
    applied(headroom.restock("many", items(3, 9)));
    Limit byMinute = Limit.named("calls").per(Window.minute(SEOUL)).of(9);
    Counter user = byMinute.counter("u");
    applied(
        headroom.reserve(
            "wide",
            HOUR,
            IntStream.range(0, 1_200)
                .mapToObj(i -> user.at(START.plusSeconds(60L * i)).line(1))
                .toList()));

    assertThat(headroom.forget(List.of(user, WAREHOUSE.counter("sku-1")))).isGreaterThan(2_400);

    assertThat(headroom.maintenance().reconcile().checked()).isEqualTo(2);
  }

  @Test
  void aTransferWithOneEndForgottenCannotMakeStock() {
    receive(SHOES.line(5));
    applied(headroom.transfer("move", SHOES.line(2), SOCKS));
    headroom.forget(SOCKS);

    rejected(Reason.NOT_REVERSIBLE, headroom.cancel("move"));
    assertAvailable(SHOES, 3);
  }

  @Test
  void aTenantGoesWithItsIds() {
    Headroom gone = headroom.tenant("gone");
    for (Headroom tenant : List.of(gone, headroom.tenant("gone2"))) {
      applied(tenant.restock("delivery", SHOES.line(5)));
      assertThat(tenant.changes("", 9)).hasSize(1);
      applied(tenant.reserve("cart", TTL, SHOES.line(1)));
    }

    assertThat(headroom.maintenance().forgetTenant("gone")).isPositive();

    assertThat(headroom.maintenance().forgetTenant("gone")).isZero();
    assertThat(gone.request("delivery")).isEmpty();
    assertThat(gone.changes("", 9)).isEmpty();
    assertThat(gone.balance(SHOES)).isEqualTo(balance(0, 0));
    assertThat(headroom.tenant("gone2").changes("", 9)).hasSize(2);
    assertThat(headroom.tenant("gone2").balance(SHOES)).isEqualTo(balance(5, 1));
  }
}
