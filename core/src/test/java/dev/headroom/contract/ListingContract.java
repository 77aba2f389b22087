package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.Counter;
import dev.headroom.FoundCounter;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.OpenHold;
import dev.headroom.Reason;
import dev.headroom.Rejection;
import dev.headroom.Shortfall;
import dev.headroom.Stock;
import dev.headroom.StockLevel;
import dev.headroom.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A counter's holds and rejections, and a family's counters. */
abstract class ListingContract extends Topic {
  ListingContract(Way way) {
    super(way);
  }

  @Test
  void aSearchFindsEachCounterOnceByTheStartOfItsKey() {
    List<Counter> all = new ArrayList<>();
    // Some sort before the slash that ends a part of an id, and some after it.
    for (String name : List.of("a", "a-", "a/", "a0")) {
      for (String key : List.of("j", "k", "k-1", "k/", "k0", "l", "\uE000", "신발")) {
        all.add(Stock.named(name).counter(key));
        all.add(Limit.named(name).of(9).counter(key));
        all.add(Limit.named(name).per(Window.day(SEOUL)).of(9).counter(key));
        all.add(Limit.named(name).per(Window.rolling(HOUR)).of(9).counter(key));
        all.add(Limit.named(name).per(Window.rolling(DAY)).of(9).counter(key));
        all.add(Limit.named(name).per(Window.hour(SEOUL).times(2)).of(9).counter(key));
        all.add(Limit.named(name).of(9).refilling(1, HOUR).counter(key));
        all.add(Limit.named(name).of(9).refilling(1, Window.day(SEOUL)).counter(key));
      }
    }
    receive(all.stream().filter(Counter::isStock).map(item -> item.line(1)).toArray(Line[]::new));
    for (int day = 0; day < 2; day++) {
      clock.advance(DAY.plus(HOUR));
      applied(
          headroom.consume(all.stream().filter(c -> !c.isStock()).map(c -> c.line(1)).toList()));
    }
    rejected(
        Reason.INSUFFICIENT,
        headroom.deduct("never stocked", Stock.named("a").counter("k9").line(1)));

    for (String name : List.of("", "a", "a/", "b")) {
      for (String prefix : List.of("", "k", "k/", "\uE000", "신")) {
        List<Counter> found = new ArrayList<>();
        for (String after = ""; after != null; ) {
          List<FoundCounter> page = headroom.search(name, prefix, after, 25);
          assertThat(page).hasSizeLessThanOrEqualTo(25);
          page.forEach(each -> found.add(each.counter()));
          after = page.size() < 25 ? null : page.get(24).cursor();
        }
        assertThat(found)
            .as("'%s' '%s'", name, prefix)
            .containsExactlyInAnyOrderElementsOf(
                all.stream()
                    .filter(counter -> name.isEmpty() || counter.name().equals(name))
                    .filter(counter -> counter.key().startsWith(prefix))
                    .toList());
      }
    }
    assertThat(headroom.counters("a", "k")).containsExactlyInAnyOrderElementsOf(all.subList(8, 16));
    assertThat(headroom.levels(headroom.counters("a", "k")).values())
        .map(level -> level.balance().available().intValue())
        .containsExactlyInAnyOrder(1, 7, 8, 8, 8, 8, 8, 8);
    assertThat(headroom.counters("a", "k-")).isEmpty();
    assertThat(headroom.tenant("acme").search("", "", "", 9)).isEmpty();
  }

  @Test
  void anItemThatWasGivenNoneIsListedAndKept() {
    headroom.importStock("import", List.of(SHOES.line(0)), item -> {}, done -> {});
    receive(SOCKS.line(0));
    rejected(Reason.INSUFFICIENT, headroom.deduct("typo", HATS.line(1)));
    assertThat(headroom.listAtOrBelow(WAREHOUSE, 0, "", 10))
        .map(StockLevel::counter)
        .containsExactly(SHOES, SOCKS);

    clock.advance(DAY.multipliedBy(2));
    keeping(DAY).maintenance().purge();

    assertThat(headroom.list(WAREHOUSE, "", 10))
        .map(StockLevel::counter)
        .containsExactly(SHOES, SOCKS);
  }

  @Test
  void keysAreListedOnceHoweverManyOtherWindowsTheyHave() {
    Limit spend = SPEND.of(100);
    List<Line> lines = new ArrayList<>();
    List<String> present = new ArrayList<>();
    for (int key = 10; key < 50; key++) {
      for (int day = -(key % 7); day <= key % 4; day++) {
        if (day != 0 || key % 3 != 0) {
          lines.add(spend.counter("m" + key).at(START.plus(DAY.multipliedBy(day))).line(1));
        }
      }
      if (key % 3 != 0) {
        present.add("m" + key);
      }
    }
    applied(headroom.deduct("usage", lines));

    for (int max : List.of(1, 7, 100)) {
      assertThat(paged((after, n) -> headroom.list(spend, after, n), l -> l.counter().key(), max))
          .map(level -> level.counter().key())
          .isEqualTo(present);
    }
  }

  @Test
  void openHoldsComeOnceEachWithAllThatTheyHold() {
    receive(SHOES.line(20), SOCKS.line(1));
    applied(headroom.restock("lot", SHOES.line(1), START.plus(DAY)));
    applied(headroom.reserve("two:lots", HOUR, SHOES.line(3)));
    for (String id : List.of("b", "a", "paid")) {
      applied(headroom.reserve(id, HOUR.minus(TTL), SHOES.line(2)));
    }
    applied(headroom.reserve("due", TTL, SHOES.line(1)));
    applied(headroom.reserve("other", HOUR, SOCKS.line(1)));
    applied(headroom.capture("part", "b", SHOES.line(1)));
    applied(headroom.confirm("paid"));
    clock.advance(TTL);

    for (int max : List.of(1, 2, 100)) {
      assertThat(
              paged((after, most) -> headroom.openHolds(SHOES, after, most), OpenHold::cursor, max))
          .map(OpenHold::requestId, OpenHold::amount)
          .containsExactly(tuple("a", n(2)), tuple("b", n(1)), tuple("two:lots", n(3)));
    }
    assertThat(headroom.openHolds(SHOES, "", 9).get(2).expiresAt()).isEqualTo(START.plus(HOUR));
    assertThat(headroom.tenant("other").openHolds(SHOES, "", 9)).isEmpty();
  }

  @Test
  void rejectionsComeNewestFirstFromEveryWindow() {
    receive(SHOES.line(5));
    for (String id : List.of("first", "second", "third")) {
      rejected(
          Reason.INSUFFICIENT,
          headroom.note("till 3").deduct(id, List.of(DAILY.line(101), SHOES.line(1))));
      assertThat(headroom.deduct(id, List.of(DAILY.line(101), SHOES.line(1))).replayed()).isTrue();
      clock.advance(DAY);
    }

    List<Rejection> found =
        paged((after, max) -> headroom.rejections(DAILY, after, max), Rejection::cursor, 2);

    assertThat(found).map(Rejection::requestId).containsExactly("third", "second", "first");
    assertThat(found.get(2).shortfall())
        .isEqualTo(new Shortfall(DAILY, n(101), n(100), Optional.empty()));
    assertThat(found.get(2).at()).isEqualTo(START);
    assertThat(found.get(2).note()).contains("till 3");
    assertThat(headroom.rejections(SHOES, "", 9)).as("it was not short").isEmpty();
  }

  @Test
  void rejectionsOfOneBatchArePagedToo() {
    List<String> ids = IntStream.range(0, 30).mapToObj(i -> "late-" + i).toList();
    ids.stream()
        .map(id -> headroom.async().deduct(id, SHOES.line(1)))
        .toList()
        .forEach(answer -> rejected(Reason.INSUFFICIENT, answer.join()));

    assertThat(paged((after, max) -> headroom.rejections(SHOES, after, max), Rejection::cursor, 7))
        .map(Rejection::requestId)
        .containsExactlyInAnyOrderElementsOf(ids);
  }

  @Test
  void aStockIsListedByKeyAndByWhatIsLeft() {
    applied(headroom.restock("many", items(600, 5)));
    applied(headroom.restock("elsewhere", Stock.named("warehouse2").counter("x").line(1)));
    applied(headroom.restock("lot", WAREHOUSE.counter("a/b").line(9), START.plus(TTL)));
    applied(headroom.deduct("sold", WAREHOUSE.counter("sku-599").line(4)));
    applied(headroom.reserve("held", HOUR, WAREHOUSE.counter("sku-7").line(5)));
    applied(headroom.reserve("due", TTL, WAREHOUSE.counter("sku-8").line(5)));
    rejected(Reason.INSUFFICIENT, headroom.deduct("unknown", HATS.line(1)));
    clock.advance(TTL);

    assertThat(
            keys(
                paged(
                    (after, max) -> headroom.list(WAREHOUSE, after, max),
                    ListingContract::key,
                    250)))
        .hasSize(601)
        .doesNotHaveDuplicates();
    List<StockLevel> low =
        paged(
            (after, max) -> headroom.listAtOrBelow(WAREHOUSE, 1, after, max),
            ListingContract::key,
            1);
    assertThat(keys(low)).containsExactly("a/b", "sku-599", "sku-7");
    assertThat(low.get(2)).isEqualTo(headroom.level(WAREHOUSE.counter("sku-7")));
  }

  @Test
  void aLimitListsTheKeysOfItsPresentWindow() {
    Limit spend = SPEND.of(100);
    applied(
        headroom.deduct(
            "yesterday", List.of(spend.counter("a").line(99), spend.counter("gone").line(1))));
    clock.advance(DAY);
    applied(
        headroom.deduct(
            "today", List.of(spend.counter("a").line(5), spend.counter("a-1").line(95))));

    assertThat(
            keys(paged((after, max) -> headroom.list(spend, after, max), ListingContract::key, 1)))
        .containsExactlyInAnyOrder("a", "a-1");
    assertThat(keys(headroom.listAtOrBelow(spend, 5, "", 9))).containsExactly("a-1");
  }

  @Test
  void eachKeyIsListedInItsOwnBillingMonth() {
    IntFunction<Limit> plan =
        day -> Limit.named("calls").per(Window.month(SEOUL).startingOn(day)).of(10);
    applied(
        headroom.deduct(
            "calls",
            List.of(plan.apply(3).counter("a").line(1), plan.apply(20).counter("b").line(2))));

    assertThat(headroom.list(plan.apply(3), "", 9))
        .map(level -> level.balance().used())
        .containsExactly(n(1), n(2));
  }

  private static String key(StockLevel level) {
    return level.counter().key();
  }

  private static List<String> keys(List<StockLevel> levels) {
    return levels.stream().map(ListingContract::key).toList();
  }
}
