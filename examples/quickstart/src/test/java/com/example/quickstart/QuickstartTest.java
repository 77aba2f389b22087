package com.example.quickstart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Balance;
import dev.headroom.testservers.TestServer;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuickstartTest {
  @Test
  void isExactOnMySqlAndAgainOnTheSameDatabase() throws Exception {
    String url = TestServer.primary().newDatabase();

    for (int run = 0; run < 2; run++) {
      List<Rush> rushes = Quickstart.run(url);

      assertThat(rushes).extracting(rush -> rush.tally().applied()).containsExactly(5_000L, 30L);
      assertThat(rushes).allMatch(Rush::isExact);
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "oversold,         11, 2, 11",
    "refused with room, 9, 2,  9",
    "answered twice,   10, 1, 10",
    "lost a write,     10, 2,  9"
  })
  void noticesAMiscount(String fault, long applied, long replayed, long used) {
    Tally tally = new Tally(20, 2, applied, 22 - applied - replayed, replayed, 1);
    Balance balance = new Balance(BigDecimal.TEN, BigDecimal.valueOf(used), Optional.empty());

    assertThat(new Rush(fault, 10, 1, tally, balance).report()).contains("MISCOUNTED");
  }
}
