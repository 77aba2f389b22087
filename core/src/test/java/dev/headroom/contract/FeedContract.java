package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.Change;
import dev.headroom.Counter;
import dev.headroom.CursorExpiredException;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Movement;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The change feed. */
abstract class FeedContract extends Topic {
  FeedContract(Way way) {
    super(way);
  }

  @Test
  void itTellsEveryChangeAsItsCallerSawIt() {
    Outcome delivery = headroom.restock("delivery", List.of(SHOES.line(9), SOCKS.line(9)));
    Outcome order = headroom.note("till 3").deduct("order", List.of(SHOES.line(1), DAILY.line(30)));
    rejected(Reason.INSUFFICIENT, headroom.deduct("too-many", SHOES.line(99)));
    assertReplays(order, headroom.deduct("order", List.of(SHOES.line(1), DAILY.line(30))));
    applied(headroom.reserve("paid", TTL, SHOES.line(2)));
    applied(headroom.capture("part", "paid", SHOES.line(1)));
    applied(headroom.confirm("paid"));
    applied(headroom.refund("back", "paid", SHOES.line(1)));
    applied(headroom.reserve("dropped", TTL, SHOES.line(1)));
    applied(headroom.release("dropped"));
    applied(headroom.reserve("left", TTL, List.of(SHOES.line(1), SOCKS.line(1))));
    applied(headroom.consume(SOCKS.line(1)));
    clock.advance(TTL);
    applied(headroom.deduct("late", List.of(SHOES.line(1), SOCKS.line(1))));

    List<Change> changes = headroom.changes("", 100);

    assertThat(changes)
        .map(
            change ->
                change.operation() + " " + change.requestId() + " " + change.movements().size())
        .containsExactly(
            "RESTOCK delivery 2",
            "DEDUCT order 2",
            "RESERVE paid 1",
            "CAPTURE part 0",
            "CONFIRM paid 0",
            "REFUND back 1",
            "RESERVE dropped 1",
            "RELEASE dropped 1",
            "RESERVE left 2",
            "CONSUME  1",
            "EXPIRE left 2",
            "DEDUCT late 2");
    assertThat(changes.get(0).movements()).isEqualTo(delivery.orThrow().movements());
    assertThat(changes.get(1).movements()).isEqualTo(order.orThrow().movements());
    assertThat(changes.get(1).note()).contains("till 3");
    assertThat(changes.get(5).originalId()).contains("paid");
    assertThat(follow(anotherNode()::changes, 1)).isEqualTo(changes);
    assertThat(headroom.changes(changes.get(11).cursor(), 100)).isEmpty();
  }

  @Test
  void everyHoldExpiresOnceAlthoughNothingIsLeftToGiveBack() {
    receive(SHOES.line(9));
    applied(headroom.reserve("rolled-off", DAY, ROLLING.line(1)));
    applied(headroom.reserve("mixed", DAY, List.of(SHOES.line(1), ROLLING.line(1))));
    applied(headroom.reserve("yesterdays", DAY, DAILY.line(1)));
    applied(headroom.reset("goodwill", DAILY));

    clock.advance(DAY);

    headroom.maintenance().sweep();

    assertThat(headroom.changes("", 100))
        .filteredOn(change -> change.operation() == Operation.EXPIRE)
        .flatMap(
            change ->
                change.movements().stream()
                    .map(moved -> tuple(change.requestId(), moved.usedChange().intValue()))
                    .toList())
        .containsExactlyInAnyOrder(
            tuple("rolled-off", 0), tuple("mixed", -1), tuple("mixed", 0), tuple("yesterdays", -1));
  }

  @Test
  void aHoldOfNothingExpiresOnceUnlessItIsClosed() {
    receive(SHOES.line(9));
    applied(headroom.reserve("zero", TTL, List.of(SHOES.line(0), DAILY.line(0))));
    applied(headroom.reserve("captured", TTL, SHOES.line(2)));
    applied(headroom.capture("parcel", "captured", SHOES.line(2)));
    applied(headroom.reserve("emptied", TTL, SHOES.line(2)));
    applied(headroom.adjust("edit", "emptied", SHOES.line(0)));
    applied(headroom.extend("emptied", TTL.multipliedBy(2)));
    applied(headroom.reserve("refilled", TTL, SHOES.line(0)));
    applied(headroom.adjust("refill", "refilled", SHOES.line(1)));
    applied(headroom.reserve("confirmed", TTL, SHOES.line(0)));
    applied(headroom.confirm("confirmed"));
    applied(headroom.reserve("released", TTL, SHOES.line(0)));
    applied(headroom.release("released"));
    assertThat(headroom.openHolds(SHOES, "", 1))
        .extracting(hold -> hold.requestId())
        .containsExactly("refilled");
    assertThat(headroom.maintenance().reconcile().isClean()).isTrue();

    clock.advance(TTL);
    headroom.maintenance().sweep();
    assertThat(expiredInTheFeed()).containsExactlyInAnyOrder("zero", "captured", "refilled");

    clock.advance(TTL);
    rejected(Reason.EXPIRED, headroom.confirm("emptied"));
    headroom.maintenance().sweep();
    assertThat(expiredInTheFeed())
        .containsExactlyInAnyOrder("zero", "captured", "refilled", "emptied");
    assertThat(headroom.level(SHOES).onHand()).isEqualByComparingTo("7");
    assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
  }

  @Test
  void anUndoNamesItsCountersAlthoughNothingComesBackToThem() {
    receive(SHOES.line(9));
    applied(headroom.reserve("expired", TTL, List.of(SHOES.line(1), DAILY.line(1))));
    applied(headroom.reserve("rolled-off", DAY, List.of(SHOES.line(1), ROLLING.line(1))));
    applied(headroom.reserve("moved", TTL, SHOES.line(1)));
    applied(headroom.adjust("edit", "moved", DAILY.line(1)));
    applied(headroom.deduct("refunded", SHOES.line(1)));
    applied(headroom.refund("back", "refunded", SHOES.line(1)));
    rejected(Reason.INSUFFICIENT, headroom.deduct("rejected", SOCKS.line(1)));
    rejected(Reason.EXCEEDS_ORIGINAL, headroom.refund("again", "refunded", DAILY.line(1)));
    clock.advance(HOUR.multipliedBy(2));

    // These two concern no counter, and so are no changes.
    List.of("again", "unknown").forEach(id -> applied(headroom.release(id)));
    List.of("expired", "rolled-off", "moved").forEach(id -> applied(headroom.release(id)));
    List.of("refunded", "rejected").forEach(id -> applied(headroom.cancel(id)));

    assertThat(headroom.changes("", 100))
        .filteredOn(
            change -> Set.of(Operation.RELEASE, Operation.CANCEL).contains(change.operation()))
        .map(change -> tuple(change.requestId(), Set.copyOf(change.counters())))
        .containsExactlyInAnyOrder(
            tuple("expired", Set.of(SHOES, DAILY)),
            tuple("rolled-off", Set.of(SHOES, ROLLING)),
            tuple("moved", Set.of(DAILY)),
            tuple("refunded", Set.of(SHOES)),
            tuple("rejected", Set.of(SOCKS)));
  }

  private List<String> expiredInTheFeed() {
    return headroom.changes("", 100).stream()
        .filter(change -> change.operation() == Operation.EXPIRE)
        .map(Change::requestId)
        .toList();
  }

  @Test
  void aCounterThatIsReadBackMeansTheWindowThatItCameFrom() {
    Counter friday = DAILY.at(START.plus(DAY.multipliedBy(2)));
    applied(headroom.reserve("friday", TTL, friday.line(1)));
    clock.advance(Duration.ofSeconds(1));
    applied(headroom.deduct("today", DAILY.at(START).line(2)));
    applied(headroom.deduct("plain", DAILY.line(3)));
    rejected(Reason.INSUFFICIENT, headroom.deduct("too-much", friday.line(999)));
    clock.advance(TTL);
    headroom.maintenance().sweep();
    assertThat(countersInTheFeed()).containsExactly(friday, DAILY.at(START), DAILY, friday);

    clock.advance(DAY.multipliedBy(2));

    assertThat(countersInTheFeed())
        .containsExactly(friday, DAILY.at(START), DAILY.at(START), friday);
    assertThat(headroom.rejections(DAILY, "", 1).get(0).shortfall().counter()).isEqualTo(friday);
  }

  private List<Counter> countersInTheFeed() {
    return headroom.changes("", 100).stream()
        .flatMap(change -> change.movements().stream())
        .map(Movement::counter)
        .toList();
  }

  @Test
  void eachTenantHasAFeedAndOneCoversAll() {
    for (int i = 0; i < 3; i++) {
      applied(headroom.restock("own-" + i, SHOES.line(1)));
      applied(headroom.tenant("서울 점").restock("seoul-" + i, SHOES.line(1)));
    }

    assertThat(headroom.changes("", 10))
        .map(Change::requestId)
        .containsExactly("own-0", "own-1", "own-2");
    assertThat(headroom.tenant("서울 점").changes("", 10))
        .map(Change::requestId)
        .containsExactly("seoul-0", "seoul-1", "seoul-2");
    assertThat(headroom.tenant("other").changes("", 10)).isEmpty();
    String own = headroom.changes("", 10).get(2).cursor();
    assertThatThrownBy(() -> headroom.tenant("서울 점").changes(own, 10))
        .hasMessageContaining("another feed");
    if (isSharded()) {
      assertThatThrownBy(() -> headroom.maintenance().changes("", 10))
          .hasMessageContaining("shards");
    } else {
      assertThat(follow(headroom.maintenance()::changes, 2))
          .map(change -> change.tenant().orElse("") + change.requestId())
          .containsExactlyInAnyOrder(
              "own-0", "own-1", "own-2", "서울 점seoul-0", "서울 점seoul-1", "서울 점seoul-2");
    }
  }

  /** More transactions than are published at once, in an order that their times contradict. */
  @Test
  void aCountersOrderHoldsWhenClocksRunBackwards() {
    receive(SHOES.line(1_000));
    List<String> told = new ArrayList<>(List.of("RESTOCK delivery-1"));
    for (int i = 0; i < 280; i++) {
      applied(headroom.reserve("cart-" + i, DAY, SHOES.line(1)));
      clock.advance(Duration.ofSeconds(-1));
      applied(headroom.confirm("cart-" + i));
      told.add("RESERVE cart-" + i);
    }

    List<String> read =
        follow(headroom::changes, 100).stream()
            .map(change -> change.operation() + " " + change.requestId())
            .toList();

    assertThat(read).hasSize(561).containsSubsequence(told);
    IntStream.range(0, 280)
        .forEach(
            i -> assertThat(read).containsSubsequence("RESERVE cart-" + i, "CONFIRM cart-" + i));
  }

  @Test
  void readersBesideSeveralWritersGetEachChangeOnceInEachCountersOrder() throws Exception {
    receive(SHOES.line(9_000), SOCKS.line(9_000));
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Future<?>> writers = new ArrayList<>();
      for (String name : List.of("a", "b", "c")) {
        Headroom node = anotherNode();
        writers.add(
            threads.submit(
                () ->
                    IntStream.range(0, 10)
                        .forEach(
                            round ->
                                IntStream.range(0, 40)
                                    .mapToObj(
                                        i ->
                                            node.async()
                                                .deduct(
                                                    name + round + "-" + i,
                                                    i % 3 == 0
                                                        ? List.of(SHOES.line(1), SOCKS.line(1))
                                                        : List.of(SHOES.line(1))))
                                    .toList()
                                    .forEach(answer -> answer.join().orThrow()))));
      }
      Callable<List<Change>> reader =
          () -> {
            List<Change> read = new ArrayList<>();
            while (read.size() < 1_201) {
              read.addAll(
                  headroom.changes(read.isEmpty() ? "" : read.get(read.size() - 1).cursor(), 77));
            }
            return read;
          };
      Future<List<Change>> other = threads.submit(reader);
      List<Change> read = threads.submit(reader).get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      for (Future<?> writer : writers) {
        writer.get();
      }

      assertThat(other.get()).isEqualTo(read).isEqualTo(headroom.changes("", 10_000));
      for (Counter item : List.of(SHOES, SOCKS)) {
        assertThat(
                read.stream()
                    .flatMap(
                        change ->
                            change.movements().stream()
                                .filter(moved -> moved.counter().equals(item))
                                .map(moved -> tuple(change.requestId(), moved.balance()))))
            .isEqualTo(
                headroom.history(item, 0, 10_000).stream()
                    .map(entry -> tuple(entry.requestId(), entry.balance()))
                    .toList());
      }
    } finally {
      threads.shutdownNow();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aReaderIsToldIfRetentionHasPassedItsCursor(boolean wasPublished) {
    receive(SHOES.line(9));
    String cursor = headroom.changes("", 1).get(0).cursor();
    String ofAll = isSharded() ? "" : headroom.maintenance().changes("", 1).get(0).cursor();
    applied(headroom.deduct("missed", SHOES.line(1)));
    if (wasPublished) {
      assertThat(headroom.changes(cursor, 1)).hasSize(1);
    }
    clock.advance(DAY.multipliedBy(2));
    applied(headroom.deduct("kept", SHOES.line(1)));
    keeping(DAY).maintenance().purge();

    assertThatThrownBy(() -> headroom.changes(cursor, 10))
        .isInstanceOfSatisfying(
            CursorExpiredException.class,
            gap ->
                assertThat(headroom.changes(gap.resumeAfter(), 10))
                    .map(Change::requestId)
                    .containsExactly("kept"));
    assertThat(headroom.changes("", 10)).map(Change::requestId).containsExactly("kept");
    if (!isSharded()) {
      assertThatThrownBy(() -> headroom.maintenance().changes(ofAll, 10))
          .isInstanceOf(CursorExpiredException.class);
    }
  }

  @Test
  void aReaderThatMissedNothingGoesOnAfterRetention() {
    receive(SHOES.line(9));
    String cursor = headroom.changes("", 1).get(0).cursor();
    applied(headroom.tenant("other").restock("unread", SHOES.line(1)));
    clock.advance(DAY.multipliedBy(2));
    keeping(DAY).maintenance().purge();
    applied(headroom.deduct("next", SHOES.line(1)));

    assertThat(headroom.changes(cursor, 10)).map(Change::requestId).containsExactly("next");
  }

  @Test
  void aCursorOrAMaxThatMakesNoSenseIsRefused() {
    for (String cursor : List.of("7", "x:y", "-1:0", "1:2:3", " ")) {
      assertRefused(() -> headroom.changes(cursor, 1), "after", "cursor");
    }
    assertRefused(() -> headroom.changes("", 0), "max");
    assertRefused(() -> headroom.changes("", 10_001), "max");
  }

  private static List<Change> follow(BiFunction<String, Integer, List<Change>> feed, int max) {
    return paged(feed, Change::cursor, max);
  }

  @Test
  void aRefillIsAChangeOfItsOwnBeforeTheCallThatMetIt() {
    Counter bucket = Limit.named("api").of(9).refilling(1, HOUR).startingWith(4).counter("k");
    applied(headroom.deduct("first", List.of(DAILY.line(1), bucket.line(1), ROLLING.line(1))));
    clock.advance(HOUR.multipliedBy(2));
    rejected(Reason.INSUFFICIENT, headroom.consume(bucket.line(9)));
    applied(headroom.deduct("second", List.of(DAILY.line(1), bucket.line(1))));

    List<Change> changes = headroom.changes("", 9);

    assertThat(changes)
        .map(change -> change.operation() + " " + change.movements().size())
        .containsExactly("REFILL 1", "DEDUCT 3", "REFILL 1", "DEDUCT 2");
    assertThat(changes.get(2).movements())
        .containsExactly(new Movement(bucket, n(-2), n(0), balance(9, 4)));
  }
}
