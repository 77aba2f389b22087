package dev.headroom.jdbi.properties;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Draw;
import dev.headroom.Headroom;
import dev.headroom.HeadroomListener;
import dev.headroom.Line;
import dev.headroom.Outcome;
import dev.headroom.Transfer;
import dev.headroom.contract.Events;
import dev.headroom.contract.Race;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.OnEveryDatabase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Opposite transfers and overlapping draws never deadlock, so none is tried again for that. */
class LockOrderTest extends OnEveryDatabase {
  private static final int THREADS = 8;
  private static final int CALLS = 25;
  private static final int OPENING = 1_000;
  private static final List<Counter> ITEMS =
      Stream.of("a", "b", "c", "d").map(WAREHOUSE::counter).toList();

  @Test
  void callsThatNameCountersInAnyOrderDoNotDeadlock() {
    Events events = new Events();
    try (JdbiHeadroom one = builder().listener(events).build();
        JdbiHeadroom other = builder().listener(events).build()) {
      List<Line> opening = ITEMS.stream().map(item -> item.line(OPENING)).toList();
      one.restock("lot", opening, clock.instant().plus(DAY)).orThrow();

      // A joined call is a transaction of its own, in which a deadlock would throw.
      List<Long> sold =
          Race.of(
              THREADS,
              thread -> {
                JdbiHeadroom instance = thread % 2 == 0 ? one : other;
                Random dice = new Random(thread);
                long units = 0;
                for (int i = 0; i < CALLS; i++) {
                  Function<Headroom, Outcome> call = anyCall(thread + "-" + i, dice);
                  Outcome outcome =
                      thread < 2 ? call.apply(instance) : fixture.joined(instance, call);
                  units +=
                      outcome.orThrow().movements().stream()
                          .mapToLong(movement -> movement.usedChange().longValueExact())
                          .sum();
                }
                return units;
              });

      assertThat(events.retries()).doesNotContain(HeadroomListener.RetryCause.DEADLOCK);
      long left =
          one.balances(ITEMS).values().stream()
              .mapToLong(each -> each.available().longValueExact())
              .sum();
      assertThat(left + sold.stream().mapToLong(Long::longValue).sum())
          .isEqualTo((long) OPENING * ITEMS.size());
      assertThat(one.maintenance().reconcile().drifts()).isEmpty();
    }
  }

  private static Function<Headroom, Outcome> anyCall(String id, Random dice) {
    List<Counter> items = new ArrayList<>(ITEMS);
    Collections.shuffle(items, dice);
    Transfer first = new Transfer(items.get(0).line(2), items.get(1));
    Draw draw = Draw.of(2).from(items.subList(0, dice.nextInt(2, 5)));
    return switch (dice.nextInt(4)) {
      case 0 -> headroom -> headroom.transfer(id, List.of(first));
      case 1 ->
          headroom ->
              headroom.transfer(
                  id, List.of(first, new Transfer(items.get(2).line(1), items.get(3))));
      case 2 -> headroom -> headroom.deduct(id, draw);
      default -> headroom -> headroom.reserve(id, MINUTE, draw);
    };
  }
}
