package dev.headroom.internal.stock;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.RequestId;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SideRowsTest {
  @Test
  void theNextPlanMakesOnlyThoseRerunsAgainThatLackedARow() {
    SideRows first = new SideRows(SideRows.Read.NONE, 0);
    assertThat(rerun(first, "complete")).contains("complete");
    assertThat(first.get(LedgerKey.of(new RequestId("", "unread")))).isEmpty();
    assertThat(rerun(first, "incomplete")).contains("incomplete");

    SideRows next =
        new SideRows(new SideRows.Read(Map.of(), Map.of(), Map.of(), first.reruns()), 0);

    assertThat(rerun(next, "again")).contains("complete");
    assertThat(rerun(next, "again")).contains("again");
    // Both plans must postpone the same commands.
    assertThat(next.changesRerun()).isEqualTo(first.changesRerun()).isEqualTo(14);
  }

  private static Optional<String> rerun(SideRows rows, String result) {
    return rows.runOnce(String.class, 7, () -> Optional.of(result));
  }
}
