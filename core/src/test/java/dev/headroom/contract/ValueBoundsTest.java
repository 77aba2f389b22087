package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.headroom.Balance;
import dev.headroom.Limit;
import dev.headroom.StockLevel;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The API's values refuse what is out of bounds before they compute anything with it. */
@Timeout(value = 10, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ValueBoundsTest {
  private static final Balance EMPTY = Topic.balance(0, 0);

  @ParameterizedTest
  @ValueSource(strings = {"1E+99999999", "-1E+99999999", "1E-99999999"})
  void anAmountOfAHundredMillionDigitsIsRefusedByItsName(BigDecimal huge) {
    assertRefused("held", () -> new StockLevel(Topic.SHOES, EMPTY, huge));
    assertRefused("limit", () -> new Balance(huge, BigDecimal.ZERO, Optional.empty()));
    assertRefused("used", () -> new Balance(BigDecimal.ZERO, huge, Optional.empty()));
    assertRefused(
        "onHand", () -> new StockLevel(Topic.SHOES, EMPTY, BigDecimal.ZERO).counted(huge));
    assertRefused("amount", () -> Topic.SHOES.line(huge));
    assertRefused("limit", () -> Topic.DAILY.withLimit(huge));
  }

  @Test
  void aRefreshComesEveryMillisecondTo366Days() {
    Limit spend = Topic.SPEND.of(counter -> 1);
    Duration shortest = Duration.ofMillis(1);
    Duration longest = Duration.ofDays(366);

    for (Duration period : List.of(shortest, longest)) {
      assertThat(spend.refreshedEvery(period).counter("m-1")).isEqualTo(Topic.DAILY);
    }
    for (Duration period :
        List.of(shortest.minusNanos(1), longest.plusNanos(1), Duration.ofSeconds(-1))) {
      assertThatIllegalArgumentException().isThrownBy(() -> spend.refreshedEvery(period));
    }
  }

  private static void assertRefused(String field, Supplier<?> value) {
    assertThatIllegalArgumentException().isThrownBy(value::get).withMessageContaining(field);
  }
}
