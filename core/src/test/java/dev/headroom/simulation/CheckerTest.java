package dev.headroom.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Balance;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.HistoryEntry;
import dev.headroom.Operation;
import dev.headroom.Reconciliation;
import dev.headroom.RequestRecord;
import dev.headroom.Stock;
import dev.headroom.StoreHeadroom;
import dev.headroom.internal.format.PageFormat;
import dev.headroom.internal.model.Entry;
import dev.headroom.model.Call;
import dev.headroom.model.Cell;
import dev.headroom.model.Workload;
import dev.headroom.simulation.History.Account;
import dev.headroom.simulation.History.Exchange;
import dev.headroom.simulation.History.Told;
import dev.headroom.simulation.InterceptedStore.Interceptor;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.Edit;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreReader;
import dev.headroom.spi.StoreTransaction;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The checker notices an engine that is broken on purpose. */
@ExtendWith(QuietLog.class)
class CheckerTest {
  private static final Counter ITEM = Stock.named("shelf").counter("a");
  private static final Reconciliation CLEAN = new Reconciliation(0, 0, List.of());

  @Test
  void answeringWithoutWaitingForTheCommit() {
    List<String> violations = violationsWhen("commit", onFailure(e -> null));

    assertThat(violations)
        .contains("a verdict that is not in the ledger", "a step that is not in the ledger");
  }

  @Test
  void takingALostAnswerForARollback() {
    List<String> violations =
        violationsWhen(
            "commit",
            onFailure(
                e -> {
                  throw new StoreException(StoreException.Kind.ROLLED_BACK, "Surely not", e);
                }));

    assertThat(violations)
        .contains("recorded without a first verdict", "a step that nobody was told of");
  }

  @Test
  void overlookingThatAnIdIsTaken() {
    List<String> violations =
        violationsWith(
            (method, proceed) -> {
              Object result = proceed.get();
              return switch (method) {
                case "lockRequests" -> List.of();
                case "claim" -> true;
                default -> result;
              };
            });

    assertThat(violations).contains("two first verdicts", "a change that nobody was told of");
  }

  @Test
  void losingHistory() {
    assertThat(kinds(Simulation.run(1, store -> beforeEachCommit(store, CheckerTest::loseHistory))))
        .contains("applied but not in the history", "drift");
  }

  @Test
  void neverExpiringHolds() {
    Consumer<StoreTransaction> losesHolds =
        tx ->
            tx.edit(
                Edit.deleteHolds(
                    tx.scanHolds(HoldRow.beforeAll(new CounterId("", "", null)), true, 9_999)));

    assertThat(kinds(Simulation.run(1, store -> beforeEachCommit(store, losesHolds))))
        .contains("used differs from what stands");
  }

  @Test
  void keepingTheRowsOfAWriterThatFailed() {
    assertThat(violationsWhen("runWriters", onFailure(e -> null)))
        .contains("a writer's rows differ from the verdict");
  }

  @Test
  void overselling() {
    assertThat(
            violationsOf(
                List.of(), List.of(accountOf(List.of(entry(Operation.DEDUCT, "r1", 11, 0, 11))))))
        .contains("over the limit", "used differs from what stands");
  }

  @Test
  void anUnknownOutcomeThatNeverSettles() {
    Call call = new Call(Operation.CANCEL, null, "r1", List.of(), null, List.of());
    List<Exchange> exchanges =
        List.of(new Exchange(call, Told.UNKNOWN, null), new Exchange(call, Told.NOT_APPLIED, null));

    assertThat(violationsOf(exchanges, List.of()))
        .containsExactly("unknown outcomes that never settled");
  }

  @Test
  void aConsumeThatIsAppliedAgainAfterALostAnswer() {
    Call call = new Call(Operation.CONSUME, "c1", null, List.of(ITEM.line(1)), null, List.of());
    List<Account> twice =
        List.of(
            accountOf(
                List.of(
                    entry(Operation.CONSUME, "c1", 1, 0, 1),
                    entry(Operation.CONSUME, "c1", 1, 0, 2))));

    assertThat(violationsOf(List.of(new Exchange(call, Told.UNKNOWN, null)), twice))
        .containsExactly("a consume applied twice or in part");
    assertThat(violationsOf(List.of(new Exchange(call, Told.NOT_APPLIED, null)), twice))
        .containsExactly("a consume that nobody was told of");
  }

  @Test
  void aTransferThatLosesStock() {
    RequestRecord transfer;
    try (StoreHeadroom headroom = Headroom.inMemory()) {
      headroom.transfer("r1", ITEM.line(0), Stock.named("shelf").counter("b")).orThrow();
      transfer = headroom.request("r1").orElseThrow();
    }
    List<Account> oneEnd = List.of(accountOf(List.of(entry(Operation.TRANSFER, "r1", 0, -1, 0))));

    assertThat(
            kinds(
                new History(
                    List.of(),
                    List.of(),
                    Set.of(),
                    Map.of("r1", transfer),
                    oneEnd,
                    CLEAN,
                    List.of(),
                    List.of())))
        .containsExactly("a transfer that does not add up");
  }

  private static HistoryEntry entry(
      Operation operation, String id, long usedChange, long limitChange, long used) {
    return new HistoryEntry(
        used,
        Workload.START,
        operation,
        id,
        Optional.empty(),
        BigDecimal.valueOf(usedChange),
        BigDecimal.valueOf(limitChange),
        new Balance(BigDecimal.TEN, BigDecimal.valueOf(used), Optional.empty()),
        Optional.empty());
  }

  private static Account accountOf(List<HistoryEntry> entries) {
    return new Account(
        Cell.of(ITEM, Workload.START), entries.get(entries.size() - 1).balance(), entries);
  }

  private static void loseHistory(StoreTransaction tx) {
    tx.edit(
        Edit.delete(
            tx.scanPages(new CounterId("", "", null), new CounterId("", "~", null), 9_999).stream()
                // Without the others, a repeat would throw and not reach the checker.
                .filter(
                    page ->
                        PageFormat.decode(page).entries().stream()
                            .map(Entry::operation)
                            .noneMatch(Set.of(Operation.DEDUCT, Operation.RESERVE)::contains))
                .toList()));
  }

  private static CounterStore beforeEachCommit(
      CounterStore store, Consumer<StoreTransaction> sabotage) {
    return new CounterStore() {
      @Override
      public StoreTransaction begin(Duration lockWait) {
        StoreTransaction tx = store.begin(lockWait);
        Interceptor interceptor =
            (method, proceed) -> {
              if (method.equals("commit")) {
                sabotage.accept(tx);
              }
              return proceed.get();
            };
        return InterceptedStore.intercept(tx, interceptor);
      }

      @Override
      public <T> T read(Function<StoreReader, T> reads) {
        return store.read(reads);
      }
    };
  }

  private static Function<Supplier<Object>, Object> onFailure(
      Function<StoreException, Object> handler) {
    return proceed -> {
      try {
        return proceed.get();
      } catch (StoreException e) {
        return handler.apply(e);
      }
    };
  }

  private static List<String> violationsWhen(
      String method, Function<Supplier<Object>, Object> instead) {
    return violationsWith(
        (called, proceed) -> called.equals(method) ? instead.apply(proceed) : proceed.get());
  }

  private static List<String> violationsWith(Interceptor sabotage) {
    return LongStream.rangeClosed(1, 5)
        .mapToObj(
            seed -> Simulation.run(seed, store -> new InterceptedStore(store, () -> sabotage)))
        .flatMap(history -> kinds(history).stream())
        .distinct()
        .toList();
  }

  private static List<String> violationsOf(List<Exchange> exchanges, List<Account> accounts) {
    return kinds(
        new History(
            exchanges, List.of(), Set.of(), Map.of(), accounts, CLEAN, List.of(), List.of()));
  }

  private static List<String> kinds(History history) {
    return Checker.violations(history).stream()
        .map(violation -> violation.substring(0, violation.indexOf(':')))
        .distinct()
        .toList();
  }
}
