package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Starting a limit afresh. */
abstract class ResetContract extends Topic {

  ResetContract(Way way) {
    super(way);
  }

  @Test
  void whatWasUsedBeforeIsNotGivenBackAgain() {
    for (Counter counter :
        List.of(DAILY.withLimit(10), ROLLING, Limit.named("ever").of(10).counter("k"))) {
      Headroom tenant = headroom.tenant(counter.name());
      applied(tenant.deduct("before", counter.line(6)));
      Outcome.Applied first = applied(tenant.reset("reset", counter));
      applied(tenant.deduct("after", counter.line(7)));

      applied(tenant.refund("refund", "before", counter.line(4)));
      applied(tenant.cancel("before"));
      assertReplays(first, tenant.reset("reset", counter));

      assertThat(first.movements()).extracting(Movement::usedChange).containsExactly(n(-6));
      assertThat(tenant.balance(counter).used()).isEqualTo(n(7));
      applied(tenant.refund("newer refund", "after", counter.line(2)));
      assertThat(tenant.balance(counter).used()).isEqualTo(n(5));
      assertConflicts(() -> tenant.reset("reset", SPEND.of(1).counter("other")));
    }
  }

  @Test
  void whatIsHeldStaysAndComesBackAsUsual() {
    for (Counter counter : List.of(DAILY, ROLLING)) {
      Headroom tenant = headroom.tenant(counter.name());
      applied(tenant.reserve("expired", Duration.ofSeconds(1), counter.line(1)));
      applied(tenant.reserve("confirmed before", TTL, counter.line(1)));
      applied(tenant.confirm("confirmed before"));
      applied(tenant.reserve("released", TTL, counter.line(1)));
      applied(tenant.reserve("confirmed", TTL, counter.line(2)));
      applied(tenant.reserve("captured", TTL, counter.line(5)));
      applied(tenant.capture("part", "captured", counter.line(2)));
      clock.advance(Duration.ofSeconds(1));

      applied(tenant.reset("reset", counter));

      assertThat(tenant.balance(counter).used()).isEqualTo(n(6));
      applied(tenant.cancel("confirmed before"));
      applied(tenant.refund("of the capture", "captured", counter.line(2)));
      assertThat(tenant.balance(counter).used()).isEqualTo(n(6));
      applied(tenant.release("released"));
      applied(tenant.confirm("confirmed"));
      applied(tenant.refund("refund", "confirmed", counter.line(2)));
      assertThat(tenant.balance(counter).used()).isEqualTo(n(3));
      clock.advance(TTL);
      assertThat(tenant.balance(counter).used()).isEqualTo(n(0));
    }
  }

  @Test
  void aSecondResetWipesWhatTheFirstSpared() {
    applied(headroom.reserve("hold", TTL, DAILY.line(40)));
    applied(headroom.reset("first", DAILY));
    applied(headroom.confirm("hold"));
    applied(headroom.reset("second", DAILY));
    applied(headroom.deduct("order", DAILY.line(50)));

    applied(headroom.cancel("hold"));

    assertUsed(DAILY, 50);
    rejected(Reason.NOT_REVERSIBLE, headroom.cancel("second"));
  }

  @Test
  void onlyOneWindowIsResetAndItsLimitStays() {
    applied(headroom.setLimit("raise", DAILY, 200));
    applied(headroom.deduct("order", List.of(DAILY.line(150), DAILY.at(MIDNIGHT).line(30))));

    applied(headroom.reset("reset", DAILY));
    applied(headroom.reset("unused", ROLLING));

    assertThat(headroom.balance(DAILY)).isEqualTo(balance(200, 0, MIDNIGHT));
    assertThat(headroom.balance(ROLLING)).isEqualTo(balance(10, 0));
    assertUsed(DAILY.at(MIDNIGHT), 30);
    applied(headroom.cancel("order"));
    assertUsed(DAILY.at(MIDNIGHT), 0);
  }
}
