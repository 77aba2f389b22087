package dev.headroom.jdbi.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Limit;
import dev.headroom.Window;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.OnEveryDatabase;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import net.ttddyy.dsproxy.support.ProxyDataSourceBuilder;
import org.junit.jupiter.api.Test;

class PurgeChunksTest extends OnEveryDatabase {
  private static final int STATE_OF_THE_FEED = 2;
  private static final int BUYERS = 1_100;
  private static final List<String> TABLES = List.of("headroom_ledger", "headroom_counter");

  private final List<Integer> deletedPerCommit = new ArrayList<>();
  private int uncommitted;

  @Test
  void finishedWindowsGoInBoundedTransactionsAndLeaveNothingBehind() {
    Limit daily = Limit.named("daily").per(Window.day(ZoneOffset.UTC)).of(5);
    try (JdbiHeadroom headroom = builder().build()) {
      IntStream.range(0, BUYERS)
          .mapToObj(i -> headroom.async().deduct("order-" + i, daily.counter("u" + i).line(1)))
          .toList()
          .forEach(answer -> answer.join().orThrow());
    }
    clock.advance(DAY.multipliedBy(3));

    try (JdbiHeadroom headroom = builder(countingDeletes()).retention(DAY).build()) {
      assertThat(headroom.maintenance().purge())
          .as("a request, a page and a counter each")
          .isEqualTo(3L * BUYERS);
    }

    assertThat(TABLES)
        .allMatch(
            table -> rowsIn(table) == (table.equals("headroom_ledger") ? STATE_OF_THE_FEED : 0));
    assertThat(deletedPerCommit).contains(500).allMatch(rows -> rows <= 1_000);
  }

  @Test
  void anItemThatWasOnlyAskedForLeavesNoRow() {
    try (JdbiHeadroom headroom = builder().retention(DAY).build()) {
      headroom.restock("delivery", SHOES.line(1)).orThrow();
      headroom.deduct("sale", SHOES.line(1)).orThrow();
      Counter unknown = WAREHOUSE.counter("unknown");
      assertThat(headroom.deduct("typo", unknown.line(1)).isApplied()).isFalse();

      assertThat(headroom.maintenance().purge()).isOne();

      assertThat(rowsIn("headroom_counter")).isOne();
      assertThat(headroom.deduct("typo", unknown.line(1)).replayed()).isTrue();
      headroom.restock("first", unknown.line(1)).orThrow();
      assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
    }
  }

  private DataSource countingDeletes() {
    return ProxyDataSourceBuilder.create(fixture.dataSource())
        .afterQuery(
            (execution, queries) -> {
              if (queries.get(0).getQuery().contains("DELETE ")) {
                uncommitted += (Integer) execution.getResult();
              }
            })
        .afterMethod(
            call -> {
              if (call.getMethod().getName().equals("commit")) {
                deletedPerCommit.add(uncommitted);
                uncommitted = 0;
              }
            })
        .build();
  }
}
