package dev.headroom.jdbi.internal.connection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.jdbi.internal.connection.DatabaseClock.Setting;
import org.junit.jupiter.api.Test;

/** How measurements move the clock. */
class DatabaseClockTest {
  private static final long SECOND = 1_000_000_000;
  private static final long SERVER = 1_000 * SECOND;

  private final Setting first = Setting.UNKNOWN.corrected(0, SERVER, 10);

  @Test
  void startsNoLaterThanTheServer() {
    assertThat(first.at(10)).isEqualTo(SERVER);
  }

  @Test
  void aSlowAnswerMovesNothing() {
    assertThat(first.corrected(100, SERVER + 100, 5 * SECOND)).isEqualTo(first);
    assertThat(first.corrected(100, SERVER + 4 * SECOND, 5 * SECOND)).isEqualTo(first);
  }

  @Test
  void waitsOutADriftInsteadOfSteppingBack() {
    Setting drifted = first.corrected(5_000, SERVER + 4_000, 5_010);

    assertThat(drifted.at(5_010)).isEqualTo(first.at(5_010)).isEqualTo(drifted.at(5_500));
    assertThat(drifted.at(9_000)).isEqualTo(SERVER + 8_000);
  }

  @Test
  void followsAServerWhoseClockWasSet() {
    assertThat(first.corrected(100, SERVER * 2, 110).at(110)).isEqualTo(SERVER * 2);
    assertThat(first.corrected(100, SERVER / 2, 110).at(110)).isEqualTo(SERVER / 2);
  }
}
