package dev.headroom.spring;

import static dev.headroom.spring.Shop.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.Change;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.NotAppliedException;
import dev.headroom.Outcome;
import dev.headroom.jdbi.BatchWriter;
import dev.headroom.spring.Store.Buyer;
import dev.headroom.spring.Store.Buyers;
import dev.headroom.spring.Store.GiftVoucher;
import dev.headroom.spring.Store.Outbox;
import dev.headroom.spring.Store.Purchase;
import dev.headroom.spring.Store.Purchases;
import dev.headroom.spring.Store.Receipt;
import dev.headroom.spring.Store.Receipts;
import dev.headroom.spring.Store.Sales;
import dev.headroom.spring.TransactionsContract.Event;
import dev.headroom.spring.TransactionsContract.Listeners;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.LockModeType;
import java.sql.PreparedStatement;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Ordinary persistence code in {@code with(Runnable)}, with Boot's default settings. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class WorkContract {
  private Shop shop;
  private Sales sales;
  private Buyers buyers;
  private EntityManagerFactory factory;
  private EntityManager entities;
  private Counter item;
  private String buyer;
  private String order;

  abstract String url();

  @BeforeAll
  void start() {
    shop =
        new Shop(
            App.on(url())
                .with("headroom.install-schema=always", "spring.jpa.hibernate.ddl-auto=create-only")
                .withJpa()
                .withBean(Store.class)
                .withBean(Listeners.class));
    sales = shop.context.getBean(Sales.class);
    buyers = shop.context.getBean(Buyers.class);
    factory = shop.context.getBean(EntityManagerFactory.class);
    entities = SharedEntityManagerCreator.createSharedEntityManager(factory);
    ((JpaTransactionManager) shop.manager)
        .setEntityManagerInitializer(entities -> entities.setProperty("initialized", true));
    // The time at which a statement began tells which rows it has inserted.
    String began = isPostgres() ? "statement_timestamp()" : "CURRENT_TIMESTAMP(6)";
    for (String table : List.of("purchase", "outbox")) {
      shop.jdbc.execute("ALTER TABLE " + table + " ADD began TIMESTAMP(6) DEFAULT " + began);
    }
    // Hibernate's first use is slow, and the calls of slow work are set aside.
    stock();
    take(() -> sales.sell(order, buyer));
  }

  private boolean isPostgres() {
    return shop.context.getBean(HikariDataSource.class).getJdbcUrl().contains(":postgresql:");
  }

  @AfterAll
  void stop() {
    shop.close();
  }

  @BeforeEach
  void stock() {
    item = shop.itemWith(100);
    order = id();
    buyer = buyers.save(new Buyer(id())).id;
  }

  @Test
  void entitiesCascadesAndAListenersOutboxCommitOnceWithTheRequest() {
    for (int i = 0; i < 2; i++) {
      assertThat(take(() -> sales.sell(order, buyer)).replayed()).isEqualTo(i == 1);
    }

    assertThat(List.of(rows("purchase"), parts(), rows("outbox"))).containsExactly(1, 2, 1);
    assertThat(shop.committed(item)).isEqualTo(99);
  }

  @Test
  void aStepRunsItsWorkToo() {
    shop.headroom.reserve(order, Duration.ofMinutes(1), item.line(1)).orThrow();

    for (int i = 0; i < 2; i++) {
      shop.headroom.with(() -> sales.sell(order, buyer)).confirm(order).orThrow();
    }

    assertThat(rows("purchase")).isOne();
  }

  @Test
  void theWritesOfLotsAndAllocationsRunTheirWorkOnce() {
    Counter lot = item.lot("B17");
    Instant deadline = Instant.now().plus(Duration.ofDays(9));
    List<Function<Headroom, Outcome>> writes =
        List.of(
            with -> with.restock(order + "in", lot.line(10)),
            with -> with.setDeadline(order + "date", lot, deadline),
            with -> with.reserve(order, Duration.ofMinutes(1), lot.line(3)),
            with -> with.allocate(order),
            with -> with.capture(order + "ship", order, List.of(lot.line(2))),
            with -> with.writeOff(order + "broken", lot.line(1)),
            with -> with.charge(order + "late", List.of(lot.line(1))),
            with -> with.pause(order + "recall", lot),
            with -> with.resume(order + "cleared", lot));

    for (int i = 0; i < writes.size(); i++) {
      Headroom with = shop.headroom.with(() -> sales.sell(order, buyer));
      assertThat(writes.get(i).apply(with).orThrow().replayed()).isFalse();
      assertThat(writes.get(i).apply(with).orThrow().replayed()).isTrue();
      assertThat(rows("purchase")).isEqualTo(i + 1);
    }

    assertThat(shop.committed(lot)).isEqualTo(5);
  }

  @Test
  void workThatFailsLeavesAHoldUnallocated() {
    shop.headroom.reserve(order, Duration.ofMinutes(1), item.line(1)).orThrow();

    assertThatThrownBy(() -> shop.headroom.with(WorkContract::fail).allocate(order))
        .isInstanceOf(NotAppliedException.class);

    assertThat(shop.headroom.allocate(order).orThrow().replayed()).isFalse();
  }

  @Test
  void whenALotOrABucketRunsOutWithinABatchOnlyAppliedCallsHaveRows() {
    Counter lot = item.lot("B17");
    shop.headroom.restock(id(), lot.line(3)).orThrow();
    Counter bucket = Limit.named("api").of(2).refilling(1, Duration.ofDays(1)).counter(buyer);

    List<CompletableFuture<Outcome>> answers =
        Batches.together(
            shop,
            item,
            12,
            i ->
                shop.headroom
                    .with(() -> entities.persist(new Outbox(order + i)))
                    .async()
                    .deduct(id(), (i % 2 == 0 ? lot : bucket).line(1)));

    assertThat(
            shop.jdbc.queryForList(
                "SELECT request FROM outbox WHERE request LIKE ?", String.class, order + "%"))
        .hasSize(5)
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 12)
                .filter(i -> answers.get(i).join().isApplied())
                .mapToObj(i -> order + i)
                .toList());
  }

  @Test
  void inAFollowerWorkCommitsWithTheCursor() throws Exception {
    Headroom feed = shop.headroom.tenant(id());
    AtomicInteger runs = new AtomicInteger();
    CompletableFuture<Boolean> committed = new CompletableFuture<>();
    Consumer<List<Change>> handler =
        changes -> {
          take(
              () -> {
                sales.sell(order, buyer);
                on(TransactionPhase.AFTER_COMMIT, () -> committed.complete(true));
              });
          if (runs.incrementAndGet() == 1) {
            fail();
          }
        };

    try (AutoCloseable unused = feed.follow("gifts", "", handler)) {
      feed.with(() -> sales.sell(order + "x", buyer)).restock(id(), item.line(1)).orThrow();
      committed.get(1, TimeUnit.MINUTES);
    }

    assertThat(runs).hasValue(2);
    assertThat(List.of(rows("purchase"), rows("outbox"))).containsExactly(2, 2);
    assertThat(shop.committed(item)).isEqualTo(99);
  }

  @Test
  void aRejectionRunsOnlyItsOwnWorkAndOnce() {
    for (int i = 0; i < 2; i++) {
      Outcome outcome =
          shop.headroom
              .with(
                  () -> sales.sell(order, buyer),
                  rejection -> entities.persist(new Outbox(order + rejection.reason())))
              .deduct(order, item.line(101));
      assertThat(outcome.isApplied()).isFalse();
    }
    assertThat(shop.headroom.with(() -> sales.sell(order, buyer)).deduct(id(), item.line(101)))
        .isInstanceOf(Outcome.Rejected.class);

    assertThat(rows("purchase")).isZero();
    assertThat(shop.jdbc.queryForList("SELECT request FROM outbox", String.class))
        .containsOnlyOnce(order + "INSUFFICIENT");
  }

  @Test
  void theInsertsOfABatchShareStatements() {
    allApplied(together(32, i -> sales.sell(order + i, buyer)));

    assertThat(List.of(rows("purchase"), parts(), rows("outbox"))).containsExactly(32, 64, 32);
    assertThat(List.of(statements("purchase"), statements("outbox"))).allMatch(n -> n <= 8);
  }

  @Test
  void aQueryOfAnotherTableDoesNotSplitThem() {
    allApplied(together(32, i -> sales.sell(order + i, buyers.findById(buyer).orElseThrow().id)));

    assertThat(statements("purchase")).isBetween(1, 8);
  }

  @Test
  void aBatchWritersEntitiesAreFlushedAsOneStatement() {
    BatchWriter<String> writer =
        (connection, applied) ->
            applied.forEach(call -> entities.persist(new Outbox(call.value())));

    allApplied(
        Batches.together(
            shop,
            item,
            32,
            i -> shop.headroom.with(writer, order + i).async().deduct(id(), item.line(1))));

    assertThat(rows("outbox")).isEqualTo(32);
    assertThat(statements("outbox")).isBetween(1, 8);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void anEntitysCallbackFindsItsRow(int calls) {
    String mark = "UPDATE note SET text = 'seen' WHERE id = ?";
    List<String> notes = Stream.generate(Shop::id).limit(calls).toList();
    IntConsumer work =
        i -> entities.persist(new Note(notes.get(i), () -> shop.jdbc.update(mark, notes.get(i))));

    allApplied(together(calls, work));

    assertThat(notes).allMatch(note -> entities.find(Note.class, note).text.equals("seen"));
  }

  /** On MySQL, Hibernate needs a temporary table for this. */
  @Test
  void aBulkUpdateMaySpanTheTablesOfAHierarchy() {
    GiftVoucher voucher = new GiftVoucher();
    voucher.id = order;
    shop.inTransaction(tx -> entities.persist(voucher));
    Runnable redeem =
        () ->
            entities
                .createQuery("UPDATE GiftVoucher SET redeemed = true, giver = 'Ann' WHERE id = ?1")
                .setParameter(1, order)
                .executeUpdate();

    assertThatThrownBy(
            () ->
                take(
                    () -> {
                      redeem.run();
                      fail();
                    }))
        .hasRootCauseMessage("bad work");
    assertThat(entities.find(GiftVoucher.class, order).redeemed).isFalse();
    take(redeem);

    assertThat(entities.find(GiftVoucher.class, order).redeemed).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"SET LOCAL app.buyer = 'ann'", "select set_config('app.buyer', 'a', true)"})
  void aSettingThatOtherCallsWouldGetIsRefused(String sql) {
    Runnable swallowing = () -> assertThatThrownBy(() -> shop.jdbc.execute(sql)).isNotNull();
    Runnable prepared = () -> shop.jdbc.execute(sql, (PreparedStatement s) -> s.execute());

    for (Runnable work : List.of(swallowing, prepared)) {
      assertThatThrownBy(() -> take(work))
          .isInstanceOf(NotAppliedException.class)
          .hasMessageContaining("SET LOCAL or set_config");
    }
  }

  @Test
  void identityIdsAreKnownInTheWork() {
    Map<Integer, Long> ids = new ConcurrentHashMap<>();
    Receipts receipts = shop.context.getBean(Receipts.class);

    allApplied(
        together(
            8,
            i -> {
              sales.sell(order + i, buyer);
              ids.put(i, receipts.save(new Receipt(order + i)).id);
            }));

    assertThat(ids)
        .hasSize(8)
        .allSatisfy(
            (i, id) ->
                assertThat(receipts.findById(id).orElseThrow().request).isEqualTo(order + i));
    assertThat(List.of(rows("receipt"), rows("purchase"))).containsExactly(8, 8);
  }

  @Test
  void jdbcClientMyBatisAndJooqTakePart() {
    DataSource source = shop.context.getBean(DataSource.class);
    WorkApartTest.Mapper mapper = WorkApartTest.batchMapper(source);
    // As Boot sets it up.
    DSLContext jooq =
        DSL.using(
            new TransactionAwareDataSourceProxy(source),
            isPostgres() ? SQLDialect.POSTGRES : SQLDialect.MYSQL);
    List<String> notes = List.of(id(), id(), id());
    Runnable work =
        () ->
            sales.within(
                () -> {
                  JdbcClient.create(source)
                      .sql("INSERT INTO note (id) VALUES (?)")
                      .param(notes.get(0))
                      .update();
                  mapper.add(notes.get(1));
                  jooq.insertInto(DSL.table("note")).set(DSL.field("id"), notes.get(2)).execute();
                });

    assertThatThrownBy(
            () -> shop.headroom.with(work).with(WorkContract::fail).deduct(order, item.line(1)))
        .hasMessageContaining("bad work");
    assertThat(notes).noneMatch(shop::hasNote);
    take(work);

    assertThat(notes).allMatch(shop::hasNote);
  }

  @Test
  void aCallSeesTheRowsOfTheCallsBeforeIt() {
    Purchases purchases = shop.context.getBean(Purchases.class);
    // A query's first run can outlast a batch's time limit, and then the calls would be split.
    take(() -> assertThat(purchases.countByBuyerId(buyer)).isZero());

    allApplied(
        together(
            8,
            i -> {
              if (purchases.countByBuyerId(buyer) < 3) {
                sales.sell(order + i, buyer);
              }
            }));

    assertThat(rows("purchase")).isEqualTo(3);
  }

  @Test
  void aLockShowsThemEvenThroughAView() {
    shop.jdbc.execute("CREATE VIEW sold AS SELECT buyer_id FROM purchase");
    String count = "SELECT COUNT(*) FROM sold WHERE buyer_id = ?";

    allApplied(
        together(
            8,
            i -> {
              entities.find(Buyer.class, buyer, LockModeType.PESSIMISTIC_WRITE);
              if (shop.jdbc.queryForObject(count, Long.class, buyer) == 0) {
                sales.sell(order + i, buyer);
              }
            }));

    assertThat(rows("purchase")).isOne();
  }

  @Test
  void callsThatChangeOneVersionedEntityAllSucceed() {
    allApplied(together(8, i -> buyers.findById(buyer).orElseThrow().points++));

    Buyer after = buyers.findById(buyer).orElseThrow();
    assertThat(after.points).isEqualTo(8);
    assertThat(after.version).isEqualTo(8);
  }

  @Test
  void soDoBlockingCallsThatAreSplitAmongBatches() throws Exception {
    Counter ample = shop.itemWith(10_000);
    Runnable work = () -> buyers.findById(buyer).orElseThrow().points++;
    Callable<Outcome> call = () -> shop.headroom.with(work).deduct(id(), ample.line(1)).orThrow();
    ExecutorService callers = Executors.newFixedThreadPool(40);

    try {
      for (Future<Outcome> answer : callers.invokeAll(Collections.nCopies(1_000, call))) {
        assertThat(answer.get().isApplied()).isTrue();
      }
    } finally {
      callers.shutdown();
    }

    assertThat(buyers.findById(buyer).orElseThrow().points).isEqualTo(1_000);
  }

  @Test
  void aVersionConflictFailsOnlyItsCall() {
    Buyer stale = buyers.findById(buyer).orElseThrow();
    shop.jdbc.update("UPDATE buyer SET version = 5 WHERE id = ?", buyer);

    assertOnlyTheFourthFails(() -> buyers.save(stale), OptimisticLockingFailureException.class);
  }

  @Test
  void aRowThatIsRefusedAtTheFlushFailsOnlyItsCall() {
    assertOnlyTheFourthFails(
        () -> sales.sell(order + "x", "nobody"), DataIntegrityViolationException.class);
  }

  @Test
  void workThatThrowsFailsOnlyItsCall() {
    assertOnlyTheFourthFails(WorkContract::fail, IllegalArgumentException.class);
  }

  @Test
  void aSwallowedFailureOfATransactionalMethodFailsOnlyItsCall() {
    assertOnlyTheFourthFails(
        () -> assertThatThrownBy(() -> sales.within(WorkContract::fail)).hasMessage("bad work"),
        UnexpectedRollbackException.class);
  }

  @Test
  void aCallThatSwallowsTheFailureOfAnothersRowHidesNothing() {
    List<CompletableFuture<Outcome>> answers =
        together(
            2,
            i -> {
              try {
                shop.jdbc.execute("SELECT 1");
              } catch (RuntimeException othersRow) {
                return;
              }
              sales.sell(order + i, i == 0 ? "nobody" : buyer);
            });

    assertThat(answers)
        .map(CompletableFuture::isCompletedExceptionally)
        .containsExactly(true, false);
    assertThat(rows("purchase")).isOne();
  }

  private void assertOnlyTheFourthFails(Runnable bad, Class<? extends Throwable> cause) {
    List<String> heard = new CopyOnWriteArrayList<>();
    List<CompletableFuture<Outcome>> answers =
        together(
            12,
            i -> {
              on(TransactionPhase.AFTER_COMMIT, () -> heard.add("committed " + i));
              on(TransactionPhase.AFTER_ROLLBACK, () -> heard.add("rolled back " + i));
              sales.sell(order + i, buyer);
              if (i == 3) {
                bad.run();
              }
            });

    assertThatThrownBy(answers.get(3)::join)
        .cause()
        .isInstanceOf(NotAppliedException.class)
        .hasCauseInstanceOf(cause);
    assertThat(List.of(rows("purchase"), parts(), rows("outbox"))).containsExactly(11, 22, 11);
    assertThat(shop.committed(item)).isEqualTo(88);
    assertThat(heard)
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 12)
                .mapToObj(i -> (i == 3 ? "rolled back " : "committed ") + i)
                .toList());
  }

  @Test
  void whatACallDoesToItsSessionStaysItsOwn() {
    allApplied(
        together(
            8,
            i -> {
              assertThat(entities.getProperties()).containsKey("initialized");
              entities.clear();
              sales.sell(order + i, buyer);
            }));

    assertThat(rows("purchase")).isEqualTo(8);
  }

  @Test
  void auditingNamesEachCallsUserAlsoAtTheFlush() {
    List<String> others =
        IntStream.range(0, 6).mapToObj(i -> buyers.save(new Buyer(id())).id).toList();

    allApplied(
        Batches.together(
            shop,
            item,
            6,
            i -> {
              if (i % 2 == 0) {
                SecurityContextHolder.getContext()
                    .setAuthentication(new TestingAuthenticationToken("user" + i, ""));
              }
              try {
                return takeLater(
                    () -> {
                      sales.sell(order + i, buyer);
                      buyers.findById(others.get(i)).orElseThrow().points++;
                    });
              } finally {
                SecurityContextHolder.clearContext();
              }
            }));

    String[] users = {"user0", null, "user2", null, "user4", null};
    assertThat(others)
        .map(id -> buyers.findById(id).orElseThrow().changedBy)
        .containsExactly(users);
    assertThat(
            shop.jdbc.queryForList(
                "SELECT created_by FROM purchase WHERE request LIKE ? ORDER BY request",
                String.class,
                order + "%"))
        .containsExactly(users);
  }

  @Test
  void hibernatesOwnStepsBeforeACommitAreTaken() {
    take(() -> entities.find(Buyer.class, buyer, LockModeType.OPTIMISTIC_FORCE_INCREMENT));

    assertThat(buyers.findById(buyer).orElseThrow().version).isOne();
  }

  @Test
  void requiresNewIsRefusedByName() {
    assertThatThrownBy(() -> take(() -> sales.apart(() -> sales.sell(order, buyer))))
        .isInstanceOf(NotAppliedException.class)
        .hasMessageContaining("REQUIRES_NEW");

    assertThat(rows("purchase")).isZero();
  }

  @Test
  void anAfterCommitListenerCanLoadLazilyAndWrite() {
    take(
        () -> {
          Purchase purchase = new Purchase(order, buyers.getReferenceById(buyer));
          entities.persist(purchase);
          on(
              TransactionPhase.AFTER_COMMIT,
              () ->
                  sales.apart(() -> entities.persist(new Outbox(order + purchase.buyer.points()))));
        });

    assertThat(rows("outbox")).isOne();
    assertThat(connectionsInUse()).isZero();
  }

  @Test
  void inATransactionItRunsAtOnceAndSharesItsFate() {
    Thread caller = Thread.currentThread();
    Runnable work =
        () -> {
          assertThat(Thread.currentThread()).isSameAs(caller);
          sales.sell(order, buyer);
        };

    shop.inRolledBackTransaction(
        () -> {
          take(work);
          assertThat(rows("purchase")).isOne();
        });
    assertThat(rows("purchase")).isZero();
    shop.inTransaction(tx -> take(work));

    assertThat(List.of(rows("purchase"), rows("outbox"))).containsExactly(1, 1);
    assertThat(shop.committed(item)).isEqualTo(99);
  }

  @Test
  void inATransactionARefusedRowFailsTheCall() {
    assertThatThrownBy(() -> shop.inTransaction(tx -> take(() -> sales.sell(order, "nobody"))))
        .isInstanceOf(NotAppliedException.class)
        .hasCauseInstanceOf(DataIntegrityViolationException.class);

    assertThat(shop.committed(item)).isEqualTo(100);
  }

  @Test
  void onItsOwnItOutlivesTheCallersRollbackAndSoDoItsListeners() {
    shop.inRolledBackTransaction(
        () -> {
          shop.headroom
              .with(() -> on(TransactionPhase.AFTER_COMMIT, () -> sales.sell(order, buyer)))
              .onItsOwn()
              .deduct(order, item.line(1))
              .orThrow();
          sales.sell(order + "x", buyer);
        });

    assertThat(rows("purchase")).isOne();
    assertThat(shop.committed(item)).isEqualTo(99);
  }

  @Test
  void openInViewHoldsNoConnectionWhileItsCallWaits() {
    try (EntityManager inView = factory.createEntityManager()) {
      TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(inView));
      Buyer loaded = buyers.findById(buyer).orElseThrow();
      assertThat(connectionsInUse()).isOne();

      take(
          () -> {
            assertThat(connectionsInUse()).isZero();
            sales.sell(order, loaded.id);
          });

      assertThat(shop.context.getBean(Purchases.class).countByBuyerId(buyer)).isOne();
      assertThat(inView.contains(loaded)).isTrue();
      shop.takeOne(item);
      assertThat(connectionsInUse()).isZero();
    } finally {
      TransactionSynchronizationManager.unbindResource(factory);
    }
  }

  private int connectionsInUse() {
    return shop.context
        .getBean(HikariDataSource.class)
        .getHikariPoolMXBean()
        .getActiveConnections();
  }

  private static void fail() {
    throw new IllegalArgumentException("bad work");
  }

  private void on(TransactionPhase phase, Runnable listener) {
    shop.context.publishEvent(new Event(phase, listener));
  }

  @CanIgnoreReturnValue
  private Outcome.Applied take(Runnable work) {
    return shop.headroom.with(work).deduct(order, item.line(1)).orThrow();
  }

  private CompletableFuture<Outcome> takeLater(Runnable work) {
    return shop.headroom.with(work).async().deduct(id(), item.line(1));
  }

  private List<CompletableFuture<Outcome>> together(int calls, IntConsumer work) {
    return Batches.together(shop, item, calls, i -> takeLater(() -> work.accept(i)));
  }

  private static void allApplied(List<CompletableFuture<Outcome>> answers) {
    answers.forEach(answer -> answer.join().orThrow());
  }

  private int rows(String table) {
    return ofThisOrder("COUNT(*) FROM " + table);
  }

  private int parts() {
    return ofThisOrder("COUNT(*) FROM part JOIN purchase ON purchase.id = purchase_id");
  }

  private int statements(String table) {
    return ofThisOrder("COUNT(DISTINCT began) FROM " + table);
  }

  private int ofThisOrder(String query) {
    return shop.jdbc.queryForObject(
        "SELECT " + query + " WHERE request LIKE ?", Integer.class, order + "%");
  }
}
