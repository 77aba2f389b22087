package dev.headroom.internal.rules;

import static dev.headroom.Operation.CANCEL;
import static dev.headroom.Operation.CONFIRM;
import static dev.headroom.Operation.DEDUCT;
import static dev.headroom.Operation.EXPIRE;
import static dev.headroom.Operation.EXTEND;
import static dev.headroom.Operation.REFUND;
import static dev.headroom.Operation.RELEASE;
import static dev.headroom.Operation.RESERVE;
import static dev.headroom.Operation.RESTOCK;
import static java.math.BigDecimal.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Operation;
import dev.headroom.Stock;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.Key;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a plan tells the store, which no verdict or balance shows. */
class PlannerTest {
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");
  private static final Key KEY = CounterKeys.series(SHOES);
  private static final long TTL = 100;

  private final Map<Key, Request> requests = new HashMap<>();
  private CounterRow row = new CounterRow(KEY, ZERO, ZERO, 0, 0, false, false, Long.MAX_VALUE);
  private long now;

  @BeforeEach
  void receiveTen() {
    commit(request(RESTOCK, "delivery", 10));
  }

  @Test
  void allThatABatchTakesGoesThroughTheConditionalUpdate() {
    Account account = accountOf(commit(request(DEDUCT, "a", 3), request(RESERVE, "b", 4)));

    assertThat(account.taken()).isEqualByComparingTo("7");
    assertThat(account.beforeTake().used()).isZero();
    assertThat(account.beforeTake().limit()).isEqualByComparingTo("10");
  }

  @Test
  void roomThatIsGivenBackAndTakenAgainIsTakenOnce() {
    Account account =
        accountOf(commit(request(DEDUCT, "a", 10), step(CANCEL, "a"), request(DEDUCT, "b", 10)));

    assertThat(account.taken()).isEqualByComparingTo("10");
    assertThat(account.beforeTake().used()).isZero();
  }

  @Test
  void givingBackIsNotPutToTheRule() {
    commit(request(DEDUCT, "a", 3));

    assertThat(accountOf(commit(step(CANCEL, "a"))).beforeTake()).isNull();
  }

  @Test
  void aHoldIsReportedAsExpiredOnce() {
    commit(request(RESERVE, "due", 1));
    now = 1;
    commit(request(RESERVE, "open", 1));
    now = TTL;

    Plan plan = commit(step(EXPIRE, "due"), step(EXPIRE, "due"), step(EXPIRE, "open"));

    assertThat(plan.expired()).isEqualTo(1);
    assertThat(plan.decisions())
        .map(decision -> ((Decision.Answer) decision).verdict().isApplied())
        .containsExactly(true, false, false);
  }

  @Test
  void aStepThatKeepsTheHoldWholeLocksNoCounter() {
    commit(request(RESERVE, "hold", 1));

    assertThat(Footprint.of(List.of(step(CONFIRM, "hold"), step(EXTEND, "hold")), requests, now))
        .isEmpty();
    assertThat(Footprint.of(List.of(step(RELEASE, "hold")), requests, now)).containsOnlyKeys(KEY);
  }

  @Test
  void aConfirmIsRepeatedWhetherOrNotItListsAZero() {
    commit(request(RESERVE, "hold", 2));
    Counter socks = Stock.named("warehouse").counter("socks");
    Item noSocks = new Item(socks, new Charge(CounterKeys.series(socks), ZERO), null, null);
    commit(new Command(CONFIRM, null, Key.of("hold"), items(1), 0));

    Plan plan =
        commit(new Command(CONFIRM, null, Key.of("hold"), List.of(items(1).get(0), noSocks), 0));

    assertThat(plan.decisions().get(0))
        .isInstanceOfSatisfying(
            Decision.Answer.class, answer -> assertThat(answer.replayed()).isTrue());
  }

  @Test
  void onlyAnEntryWithAnIdOfItsOwnNamesAnOriginal() {
    commit(request(DEDUCT, "order", 3));
    Command refund = new Command(REFUND, Key.of("back"), Key.of("order"), items(1), 0);

    Page page = accountOf(commit(refund, step(CANCEL, "order"))).pages(now).get(0);

    assertThat(page.entries()).map(Entry::original).containsExactly(Key.of("order"), null);
  }

  @Test
  void aLongBatchIsPagedWithinItsVersion() {
    long before = row.version();
    Command[] restocks =
        IntStream.rangeClosed(0, Page.MAX_ENTRIES)
            .mapToObj(i -> request(RESTOCK, "r" + i, 1))
            .toArray(Command[]::new);

    List<Page> pages = accountOf(commit(restocks)).pages(now);

    assertThat(pages).map(page -> page.entries().size()).containsExactly(Page.MAX_ENTRIES, 1);
    assertThat(pages.get(1).limit()).isEqualTo(BigDecimal.valueOf(10 + Page.MAX_ENTRIES));
    assertThat(pages)
        .map(Page::position)
        .containsExactly(Page.endOf(before) + 65, Page.endOf(before) + 66);
    assertThat(pages.get(1).position()).isLessThan(Page.endOf(row.version()));
    assertThat(row.revision()).isEqualTo(1 + restocks.length);
  }

  private Plan commit(Command... commands) {
    Plan plan = Planner.plan(List.of(commands), requests, Map.of(KEY, row), now, 1);
    requests.putAll(plan.requests());
    row = accountOf(plan).after();
    return plan;
  }

  private static Account accountOf(Plan plan) {
    return plan.accounts().get(0);
  }

  private Command request(Operation operation, String id, long amount) {
    return new Command(operation, Key.of(id), null, items(amount), TTL);
  }

  private static Command step(Operation operation, String target) {
    return Command.step(operation, Key.of(target));
  }

  private List<Item> items(long amount) {
    return List.of(new Item(SHOES, new Charge(KEY, BigDecimal.valueOf(amount)), row, null));
  }
}
