package dev.headroom.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.Counter;
import dev.headroom.Limit;
import dev.headroom.Stock;
import dev.headroom.Writes;
import dev.headroom.internal.TestSettings;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Request;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a plan tells the store, which no verdict or balance shows. */
class PlannerTest {
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");
  private static final CounterId ID = CounterId.seriesOf("", SHOES);
  private static final Duration TTL = Duration.ofMinutes(1);

  private final Writes<Command> make =
      new Commands(TestSettings.of(Clock.systemUTC(), 1, 1, 1)).of("");
  private final Map<RequestId, Request> requests = new HashMap<>();
  private CounterRow row = CounterRow.empty(ID, 0);

  @BeforeEach
  void receiveTen() {
    commit(make.restock("delivery", SHOES.line(10)));
  }

  @Test
  void allThatABatchTakesGoesThroughTheConditionalUpdate() {
    Account account =
        accountOf(commit(make.deduct("a", SHOES.line(3)), make.reserve("b", TTL, SHOES.line(4))));

    assertThat(account.taken()).isEqualByComparingTo("7");
    assertThat(account.beforeTake().used()).isZero();
    assertThat(account.beforeTake().limit()).isEqualByComparingTo("10");
  }

  @Test
  void roomThatIsGivenBackAndTakenAgainIsTakenOnce() {
    Account account =
        accountOf(
            commit(
                make.deduct("a", SHOES.line(10)),
                make.cancel("a"),
                make.deduct("b", SHOES.line(10))));

    assertThat(account.taken()).isEqualByComparingTo("10");
    assertThat(account.beforeTake().used()).isZero();
  }

  @Test
  void givingBackIsNotPutToTheRule() {
    commit(make.deduct("a", SHOES.line(3)));

    assertThat(accountOf(commit(make.cancel("a"))).beforeTake()).isNull();
  }

  @Test
  void dueHoldsAreGivenBackBeforeAnyVerdict() {
    List<HoldRow> holds = commit(make.reserve("hold", TTL, SHOES.line(10))).holdsToInsert();
    DueHolds due = new DueHolds(holds, Map.of(ID, Long.MAX_VALUE), Set.of(), List.of(), Map.of());

    Plan plan =
        Planner.plan(
            List.of(make.deduct("a", SHOES.line(10))),
            List.of(KnownLimits.NONE),
            new Planner.Facts(Map.of(), Map.of(ID, row), due, Map.of(), Set.of()),
            row.nextDue(),
            1);

    assertThat(plan.expired()).isEqualTo(1);
    assertThat(plan.holdsToDelete()).isEqualTo(holds);
    assertThat(accountOf(plan).pages(0).get(0).entries())
        .map(Entry::requestId)
        .containsExactly("hold", "a");
    assertThat(accountOf(plan).current().nextDue()).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void aStepThatKeepsTheHoldWholeLocksNoCounter() {
    commit(make.reserve("hold", TTL, SHOES.line(1)));

    assertThat(footprintOf(make.confirm("hold"))).isEmpty();
    assertThat(footprintOf(make.extend("hold", TTL.multipliedBy(2)))).isEmpty();
    assertThat(footprintOf(make.release("hold"))).containsExactly(ID);
  }

  @Test
  void aConfirmIsRepeatedWhetherOrNotItListsAZero() {
    commit(make.reserve("hold", TTL, SHOES.line(2)));
    commit(make.confirm("hold", SHOES.line(1)));
    Counter socks = Stock.named("warehouse").counter("socks");

    Plan plan = commit(make.confirm("hold", List.of(SHOES.line(1), socks.line(0))));

    assertThat(plan.decisions().get(0))
        .isInstanceOfSatisfying(
            Decision.Decided.class, answer -> assertThat(answer.replayed()).isTrue());
  }

  @Test
  void aPostponedCommandLeavesNoTraceAndHoldsUpItsId() {
    Counter spend = Limit.named("spend").of(5).counter("u");
    CounterId id = CounterId.seriesOf("", spend);
    row = CounterRow.empty(id, 0);
    commit(make.deduct("a", spend.line(5)));
    Command overtaker = make.deduct("b", spend.withLimit(6).line(2));

    List<Command> batch = List.of(overtaker, make.cancel("b"));
    Plan plan =
        Planner.plan(
            batch,
            KnownLimits.of(batch, requests, 0),
            new Planner.Facts(
                requests, Map.of(id, row), DueHolds.NONE, Map.of(), Set.of(overtaker)),
            0,
            1);

    assertThat(plan.decisions()).containsExactly(new Decision.OutOfTurn(), new Decision.Behind());
    assertThat(plan.requests()).isEmpty();
    assertThat(accountOf(plan).current()).isEqualTo(row);
    assertThat(accountOf(plan).pages(0)).isEmpty();
  }

  @Test
  void aPlanRestsOnTheLimitsThatItIsGivenWhateverIsLearntMeanwhile() {
    Counter spend = Limit.named("spend").of(5).counter("u");
    row = CounterRow.empty(CounterId.seriesOf("", spend), 0);
    commit(make.deduct("order", spend.line(5)));
    List<Command> batch = List.of(make.cancel("order"));
    Planner.Facts facts =
        new Planner.Facts(requests, Map.of(row.id(), row), DueHolds.NONE, Map.of(), Set.of());
    List<KnownLimits> earlier = KnownLimits.of(batch, requests, 0);

    Command deployed = make.consume(Limit.named("spend").of(9).counter("u").line(1));

    assertThat(accountOf(Planner.plan(batch, earlier, facts, 0, 1)).current().limit())
        .isEqualTo("5");
    List<KnownLimits> later = KnownLimits.of(batch, requests, 0);
    assertThat(accountOf(Planner.plan(batch, later, facts, 0, 1)).current().limit())
        .isEqualTo(accountOf(commit(deployed)).current().limit())
        .isEqualTo("9");
  }

  @Test
  void onlyAnEntryWithAnIdOfItsOwnNamesAnOriginal() {
    commit(make.deduct("order", SHOES.line(3)));
    Command refund = make.refund("back", "order", SHOES.line(1));

    Page page = accountOf(commit(refund, make.cancel("order"))).pages(0).get(0);

    assertThat(page.entries()).map(Entry::original).containsExactly("order", null);
  }

  @Test
  void aLongBatchIsPagedWithinItsVersion() {
    long start = LedgerRow.OfHistory.startOf(row.version() + 1);
    Command[] restocks =
        IntStream.rangeClosed(0, Page.MAX_ENTRIES)
            .mapToObj(i -> make.restock("r" + i, SHOES.line(1)))
            .toArray(Command[]::new);

    List<Page> pages = accountOf(commit(restocks)).pages(0);

    assertThat(pages).map(page -> page.entries().size()).containsExactly(Page.MAX_ENTRIES, 1);
    assertThat(pages.get(1).limit()).isEqualTo(BigDecimal.valueOf(10 + Page.MAX_ENTRIES));
    assertThat(pages).map(Page::position).containsExactly(start + 64, start + 128);
    assertThat(pages.get(1).position()).isLessThan(LedgerRow.OfHistory.startOf(row.version() + 1));
    assertThat(row.revision()).isEqualTo(1 + restocks.length);
  }

  @CanIgnoreReturnValue
  private Plan commit(Command... commands) {
    Plan plan =
        Planner.plan(
            List.of(commands),
            KnownLimits.of(List.of(commands), requests, 0),
            new Planner.Facts(requests, Map.of(row.id(), row), DueHolds.NONE, Map.of(), Set.of()),
            0,
            1);
    requests.putAll(plan.requests());
    row = accountOf(plan).current();
    return plan;
  }

  private static Account accountOf(Plan plan) {
    return plan.accounts().get(0);
  }

  private List<CounterId> footprintOf(Command command) {
    List<CounterId> ids = new ArrayList<>();
    command.footprint(requests, 0, false, counter -> ids.add(counter.id()));
    return ids;
  }
}
