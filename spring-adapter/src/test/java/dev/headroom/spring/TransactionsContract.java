package dev.headroom.spring;

import static dev.headroom.spring.Shop.id;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headroom.AsyncHeadroom;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.RequestConflictException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.PessimisticLockingFailureException;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What holds under every transaction manager. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class TransactionsContract {
  private static final int POOL_SIZE = 4;

  record Event(TransactionPhase phase, Runnable work) {}

  static class Listeners {
    @TransactionalEventListener(phase = TransactionPhase.BEFORE_COMMIT)
    void beforeCommit(Event event) {
      runIn(TransactionPhase.BEFORE_COMMIT, event);
    }

    @TransactionalEventListener
    void afterCommit(Event event) {
      runIn(TransactionPhase.AFTER_COMMIT, event);
    }

    @TransactionalEventListener(phase = TransactionPhase.AFTER_ROLLBACK)
    void afterRollback(Event event) {
      runIn(TransactionPhase.AFTER_ROLLBACK, event);
    }

    private static void runIn(TransactionPhase phase, Event event) {
      if (event.phase() == phase) {
        event.work().run();
      }
    }
  }

  Shop shop;
  Counter item;

  abstract App app();

  @BeforeAll
  void start() {
    shop =
        new Shop(
            app()
                .withBean(Listeners.class)
                .with(
                    "spring.datasource.hikari.maximum-pool-size=" + POOL_SIZE,
                    // Here a write outside a live transaction would be lost in silence.
                    "spring.datasource.hikari.auto-commit=false"));
  }

  @AfterAll
  void stop() {
    shop.close();
  }

  @BeforeEach
  void stockFive() {
    item = shop.itemWith(5);
  }

  @Test
  void commitsWithTheCallersRows() {
    String note = id();
    shop.inTransaction(
        tx -> {
          shop.addNote(note);
          assertThat(shop.headroom.balance(item).available()).isEqualByComparingTo("5");
          shop.takeOne(item);
          assertThat(shop.headroom.balance(item).available()).isEqualByComparingTo("4");
          assertThat(shop.committed(item)).isEqualTo(5);
        });
    assertThat(shop.committed(item)).isEqualTo(4);
    assertThat(shop.hasNote(note)).isTrue();
  }

  @Test
  void rollsBackWithTheCaller() {
    shop.inRolledBackTransaction(() -> shop.takeOne(item));
    assertThat(shop.committed(item)).isEqualTo(5);
  }

  @Test
  void aRejectionOrAConflictLeavesTheTransactionCommittable() {
    String note = id();
    String request = id();
    shop.inTransaction(
        tx -> {
          assertThat(shop.headroom.deduct(request, item.line(6)).isApplied()).isFalse();
          assertThatThrownBy(() -> shop.headroom.deduct(request, item.line(1)).orThrow())
              .isInstanceOf(RequestConflictException.class);
          assertThat(tx.isRollbackOnly()).isFalse();
          shop.addNote(note);
        });
    assertThat(shop.hasNote(note)).isTrue();
  }

  @Test
  void aTenantJoinsAndHasItsOwnViewToo() {
    SpringHeadroom acme = shop.headroom.tenant("acme");
    shop.inRolledBackTransaction(
        () -> {
          acme.onItsOwn().restock(id(), item.line(2)).orThrow();
          acme.restock(id(), item.line(100)).orThrow();
          assertThat(acme.balance(item).available()).isEqualByComparingTo("102");
        });
    acme.close();
    assertThat(acme.balance(item).available()).isEqualByComparingTo("2");
    assertThat(shop.committed(item)).isEqualTo(5);
  }

  @Test
  void theViewOnItsOwnWorksWhileCallersHoldTheWholePool() throws Exception {
    CyclicBarrier allHoldOne = new CyclicBarrier(POOL_SIZE);
    Headroom alone = shop.headroom.onItsOwn();
    Callable<Throwable> checkout =
        attempt(
            () -> {
              String order = id();
              shop.addNote(order);
              await(allHoldOne);
              alone.reserve(order, Duration.ofHours(1), item.line(1)).orThrow();
              await(allHoldOne);
              shop.headroom.confirm(order).orThrow();
            });
    assertThat(together(Collections.nCopies(POOL_SIZE, checkout))).containsOnlyNulls();
    assertThat(shop.committed(item)).isEqualTo(5 - POOL_SIZE);
  }

  @Test
  void aCaughtDeadlockStillFailsTheCommit() throws Exception {
    Counter other = shop.itemWith(5);
    CyclicBarrier bothHoldOne = new CyclicBarrier(2);
    String noteAfterDeadlock = id();
    List<Throwable> caught = Collections.synchronizedList(new ArrayList<>());
    List<Callable<Throwable>> callers = new ArrayList<>();
    for (List<Counter> order : List.of(List.of(item, other), List.of(other, item))) {
      callers.add(
          attempt(
              () -> {
                shop.takeOne(order.get(0));
                await(bothHoldOne);
                try {
                  shop.takeOne(order.get(1));
                } catch (RuntimeException deadlock) {
                  caught.add(deadlock);
                  caught.add(catchThrowable(() -> shop.takeOne(order.get(1))));
                  shop.addNote(noteAfterDeadlock);
                }
              }));
    }

    assertThat(together(callers))
        .filteredOn(failure -> failure != null)
        .singleElement()
        .isInstanceOf(UnexpectedRollbackException.class);
    assertThat(caught.get(0)).isInstanceOf(PessimisticLockingFailureException.class);
    assertThat(caught.get(1)).hasMessageContaining("rollback-only");
    assertThat(shop.hasNote(noteAfterDeadlock)).isFalse();
    assertThat(List.of(shop.committed(item), shop.committed(other))).containsOnly(4L);
  }

  @ParameterizedTest
  @EnumSource(names = {"REQUIRES_NEW", "NOT_SUPPORTED"})
  void aSuspendedTransactionIsLeftAloneAndJoinedAgainAfterwards(Propagation propagation) {
    Counter outer = shop.itemWith(5);
    shop.inRolledBackTransaction(
        () -> {
          shop.template(propagation).executeWithoutResult(tx -> useTheConnectionAndTakeOne());
          shop.takeOne(outer);
        });
    assertThat(shop.committed(item)).isEqualTo(4);
    assertThat(shop.committed(outer)).isEqualTo(5);
  }

  @Test
  void requiresNewRollsBackAlone() {
    shop.inTransaction(
        outer ->
            shop.template(Propagation.REQUIRES_NEW)
                .executeWithoutResult(
                    inner -> {
                      shop.takeOne(item);
                      inner.setRollbackOnly();
                    }));
    assertThat(shop.committed(item)).isEqualTo(5);
  }

  @Test
  void supportsWithoutATransactionCommitsOnItsOwn() {
    shop.template(Propagation.SUPPORTS).executeWithoutResult(tx -> useTheConnectionAndTakeOne());
    assertThat(shop.committed(item)).isEqualTo(4);
  }

  @ParameterizedTest
  @EnumSource(names = {"BEFORE_COMMIT", "AFTER_COMMIT", "AFTER_ROLLBACK"})
  void aListenersWriteIsCommitted(TransactionPhase phase) {
    // A listener's @Transactional takes part in the transaction even when that has ended.
    Runnable work = () -> shop.inTransaction(joined -> shop.takeOne(item));
    shop.inTransaction(
        tx -> {
          shop.context.publishEvent(new Event(phase, work));
          if (phase == TransactionPhase.AFTER_ROLLBACK) {
            tx.setRollbackOnly();
          }
        });
    assertThat(shop.committed(item)).isEqualTo(4);
  }

  @Test
  void anAfterCommitCallbackCommitsOnItsOwn() {
    shop.inTransaction(
        tx ->
            TransactionSynchronizationManager.registerSynchronization(
                new TransactionSynchronization() {
                  @Override
                  public int getOrder() {
                    return HIGHEST_PRECEDENCE;
                  }

                  @Override
                  public void afterCommit() {
                    shop.takeOne(item);
                    shop.headroom.async().deduct(id(), item.line(1)).join().orThrow();
                  }
                }));
    assertThat(shop.committed(item)).isEqualTo(3);
  }

  @Test
  void aReadOnlyTransactionReadsAndRefusesToWrite() {
    TransactionTemplate readOnly = shop.template(Propagation.REQUIRED);
    readOnly.setReadOnly(true);
    readOnly.executeWithoutResult(
        tx -> {
          assertThat(shop.headroom.balance(item).available()).isEqualByComparingTo("5");
          assertRefused(() -> shop.takeOne(item), "read-only");
          shop.headroom.onItsOwn().deduct(id(), item.line(2)).orThrow();
        });
    assertThat(shop.committed(item)).isEqualTo(3);
  }

  @Test
  void anotherDataSourcesTransactionIsRefusedUnlessOursSurroundsIt() {
    JdbcTransactionManager manager =
        new JdbcTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:"));
    SpringHeadroom.watch(manager);
    TransactionTemplate foreign = new TransactionTemplate(manager);

    foreign.executeWithoutResult(
        tx -> {
          assertRefused(this::useTheConnectionAndTakeOne, "not on Headroom's DataSource");
          assertThat(shop.headroom.balance(item).available()).isEqualByComparingTo("5");
        });
    shop.inRolledBackTransaction(() -> foreign.executeWithoutResult(tx -> shop.takeOne(item)));
    assertThat(shop.committed(item)).isEqualTo(5);

    foreign.executeWithoutResult(tx -> shop.inTransaction(ours -> shop.takeOne(item)));
    assertThat(shop.committed(item)).isEqualTo(4);
  }

  @Test
  void aTransactionThatItsManagerDoesNotAnnounceIsRefusedToo() {
    JdbcTransactionManager manager =
        new JdbcTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:"));
    manager.setTransactionSynchronization(JdbcTransactionManager.SYNCHRONIZATION_NEVER);
    TransactionTemplate foreign = new TransactionTemplate(manager);
    TransactionTemplate suspending = new TransactionTemplate(manager);
    suspending.setPropagationBehavior(Propagation.NOT_SUPPORTED.value());
    Runnable check =
        () ->
            foreign.executeWithoutResult(
                tx -> {
                  assertThat(SpringHeadroom.isInTransaction()).isTrue();
                  assertRefused(() -> shop.takeOne(item), "not on Headroom's DataSource");
                  assertRefused(() -> shop.headroom.async().cancel(id()).join(), "async()");
                  suspending.executeWithoutResult(none -> shop.takeOne(item));
                });

    check.run();
    SpringHeadroom.watch(manager);
    check.run();

    assertThat(SpringHeadroom.isInTransaction()).isFalse();
    assertThat(shop.committed(item)).isEqualTo(3);
  }

  @Test
  void asyncIsRefusedInATransactionEvenIfItWasFetchedBefore() {
    AsyncHeadroom kept = shop.headroom.async();
    shop.inRolledBackTransaction(
        () -> {
          assertRefused(() -> shop.headroom.async().cancel(id()).join(), "async()");
          assertRefused(() -> kept.deduct(id(), item.line(1)).join(), "async()");
          shop.headroom.onItsOwn().async().deduct(id(), item.line(1)).join().orThrow();
        });
    kept.deduct(id(), item.line(1)).join().orThrow();
    assertThat(shop.committed(item)).isEqualTo(3);
  }

  @Test
  void forgetIsRefusedInATransactionWhoseRollbackCouldNotUndoIt() {
    shop.inRolledBackTransaction(
        () -> {
          assertRefused(() -> shop.headroom.forget(item), "cannot join");
          assertThat(shop.headroom.changes("", 1)).hasSize(1);
        });
    assertThat(shop.committed(item)).isEqualTo(5);

    shop.inRolledBackTransaction(() -> shop.headroom.onItsOwn().forget(item));
    assertThat(shop.committed(item)).isZero();
  }

  /** JdbcTemplate binds its connection to the thread even where no transaction will commit it. */
  private void useTheConnectionAndTakeOne() {
    shop.jdbc.execute("SELECT 1");
    shop.takeOne(item);
  }

  private static void assertRefused(Runnable call, String why) {
    assertThatIllegalStateException().isThrownBy(call::run).withMessageContaining(why);
  }

  /** Runs the work in a transaction, and gives its failure or null. */
  private Callable<Throwable> attempt(Runnable work) {
    return () -> catchThrowable(() -> shop.inTransaction(tx -> work.run()));
  }

  private static List<Throwable> together(List<Callable<Throwable>> callers) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(callers.size());
    try {
      List<Throwable> failures = new ArrayList<>();
      for (Future<Throwable> caller : threads.invokeAll(callers)) {
        failures.add(caller.get());
      }
      return failures;
    } finally {
      threads.shutdown();
    }
  }

  private static void await(CyclicBarrier barrier) {
    try {
      barrier.await(60, SECONDS);
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
