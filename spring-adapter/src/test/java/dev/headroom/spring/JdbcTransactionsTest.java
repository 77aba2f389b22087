package dev.headroom.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.support.AbstractPlatformTransactionManager.SYNCHRONIZATION_ALWAYS;
import static org.springframework.transaction.support.AbstractPlatformTransactionManager.SYNCHRONIZATION_NEVER;

import dev.headroom.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.Connection;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.TransactionTimedOutException;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.support.TransactionTemplate;

class JdbcTransactionsTest extends TransactionsContract {
  @Override
  App app() {
    return App.onNewDatabase();
  }

  @Test
  void runsUnderTheJdbcManager() {
    assertThat(shop.manager).isInstanceOf(JdbcTransactionManager.class);
  }

  @Test
  void aNestedTransactionUndoesOnlyItsOwnWrites() {
    shop.inTransaction(
        outer -> {
          shop.takeOne(item);
          shop.template(Propagation.NESTED).executeWithoutResult(kept -> shop.takeOne(item));
          shop.template(Propagation.NESTED)
              .executeWithoutResult(
                  undone -> {
                    shop.takeOne(item);
                    undone.setRollbackOnly();
                  });
          shop.takeOne(item);
          assertThat(shop.committed(item)).isEqualTo(5);
        });
    assertThat(shop.committed(item)).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {SYNCHRONIZATION_ALWAYS, SYNCHRONIZATION_NEVER})
  void onlyWhatIsCommittedIsCountedAsApplied(int synchronization) {
    try (Shop own = new Shop(App.embedded())) {
      ((JdbcTransactionManager) own.manager).setTransactionSynchronization(synchronization);
      Counter shoes = own.itemWith(5);
      ToDoubleFunction<String> calls =
          outcome ->
              own.context
                  .getBean(MeterRegistry.class)
                  .get("headroom.calls")
                  .tags("operation", "deduct", "outcome", outcome)
                  .counter()
                  .count();

      own.inRolledBackTransaction(() -> own.takeOne(shoes));
      own.inTransaction(
          outer -> {
            own.takeOne(shoes);
            own.template(Propagation.NESTED).executeWithoutResult(kept -> own.takeOne(shoes));
            own.template(Propagation.NESTED)
                .executeWithoutResult(
                    undone -> {
                      own.takeOne(shoes);
                      undone.setRollbackOnly();
                    });
            assertThat(calls.applyAsDouble("applied")).isZero();
          });

      assertThat(calls.applyAsDouble("applied")).isEqualTo(2);
      assertThat(calls.applyAsDouble("uncommitted")).isEqualTo(2);
      assertThat(own.committed(shoes)).isEqualTo(3);
    }
  }

  @Test
  void aTransactionPastItsTimeoutTakesNothing() {
    TransactionTemplate overdue = shop.template(Propagation.REQUIRED);
    overdue.setTimeout(0);
    assertThatThrownBy(() -> overdue.executeWithoutResult(tx -> shop.takeOne(item)))
        .isInstanceOf(TransactionTimedOutException.class);
    assertThat(shop.committed(item)).isEqualTo(5);
  }

  @Test
  void aLostConnectionIsADataAccessExceptionAndFailsTheCommit() {
    ConnectionCallback<Object> cut =
        connection -> {
          connection.unwrap(Connection.class).getMetaData().getConnection().abort(Runnable::run);
          return null;
        };
    assertThatThrownBy(
            () ->
                shop.inTransaction(
                    tx -> {
                      shop.takeOne(item);
                      shop.jdbc.execute(cut);
                      assertThatThrownBy(() -> shop.takeOne(item))
                          .isInstanceOf(DataAccessException.class);
                    }))
        .isInstanceOfAny(TransactionException.class, DataAccessException.class);
    assertThat(shop.committed(item)).isEqualTo(5);
  }
}
