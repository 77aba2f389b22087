package dev.headroom.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Balance;
import dev.headroom.HistoryEntry;
import dev.headroom.Operation;
import dev.headroom.Reconciliation;
import dev.headroom.Stock;
import dev.headroom.model.Call;
import dev.headroom.model.Cell;
import dev.headroom.model.Workload;
import dev.headroom.simulation.History.Account;
import dev.headroom.simulation.History.Exchange;
import dev.headroom.simulation.History.Told;
import dev.headroom.simulation.InterceptedStore.Interceptor;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreReader;
import dev.headroom.spi.StoreTransaction;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The checker notices an engine that is broken on purpose. */
@ExtendWith(QuietLog.class)
class CheckerTest {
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
    assertThat(kinds(Simulation.run(1, CheckerTest::withoutHistory)))
        .contains("applied but not in the history", "drift");
  }

  @Test
  void neverExpiringHolds() {
    assertThat(violationsWhen("insertHolds", proceed -> null))
        .contains("used differs from what stands");
  }

  @Test
  void overselling() {
    Cell cell = Cell.of(Stock.named("shelf").counter("a"), Workload.START);
    BigDecimal two = BigDecimal.valueOf(2);
    Balance over = new Balance(BigDecimal.ONE, two, Optional.empty());
    HistoryEntry entry =
        new HistoryEntry(
            1,
            Workload.START,
            Operation.DEDUCT,
            "r1",
            Optional.empty(),
            two,
            BigDecimal.ZERO,
            over,
            Optional.empty());

    assertThat(violationsOf(List.of(), List.of(new Account(cell, over, List.of(entry)))))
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

  private static CounterStore withoutHistory(CounterStore store) {
    return new CounterStore() {
      @Override
      public StoreTransaction begin(Duration lockWait) {
        StoreTransaction tx = store.begin(lockWait);
        Interceptor losesPages =
            (method, proceed) -> {
              if (method.equals("commit")) {
                tx.deleteLedger(
                    tx.scanPages(new CounterId("", "", null), new CounterId("", "~", null), 9_999));
              }
              return proceed.get();
            };
        return InterceptedStore.intercept(tx, losesPages);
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
    return kinds(Simulation.run(1, store -> new InterceptedStore(store, () -> sabotage)));
  }

  private static List<String> violationsOf(List<Exchange> exchanges, List<Account> accounts) {
    Reconciliation clean = new Reconciliation(0, 0, List.of());
    return kinds(new History(exchanges, List.of(), Set.of(), Map.of(), accounts, clean));
  }

  private static List<String> kinds(History history) {
    return Checker.violations(history).stream()
        .map(violation -> violation.substring(0, violation.indexOf(':')))
        .distinct()
        .toList();
  }
}
