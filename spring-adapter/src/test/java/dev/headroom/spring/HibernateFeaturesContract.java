package dev.headroom.spring;

import static dev.headroom.spring.Shop.id;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Outcome;
import dev.headroom.catalog.Catalog;
import dev.headroom.catalog.Catalog.Invoice;
import dev.headroom.catalog.Catalog.LooseTally;
import dev.headroom.catalog.Catalog.Maker;
import dev.headroom.catalog.Catalog.StrictTally;
import dev.headroom.catalog.Catalog.Tally;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.LockModeType;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.hibernate.FlushMode;
import org.hibernate.Session;
import org.hibernate.SessionBuilder;
import org.hibernate.SharedSessionBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.BeanUtils;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

/** Work in an application that has Hibernate's caches, Envers, and sessions set up its own way. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class HibernateFeaturesContract {
  private static final String HIBERNATE = "spring.jpa.properties.hibernate.";

  private Shop shop;
  private EntityManagerFactory factory;
  private EntityManager entities;
  private Counter item;

  abstract String url();

  @BeforeAll
  void start() {
    shop =
        new Shop(
            App.on(url())
                .with(
                    "headroom.install-schema=always",
                    "spring.jpa.hibernate.ddl-auto=create-only",
                    HIBERNATE + "cache.use_second_level_cache=true",
                    HIBERNATE + "cache.use_query_cache=true",
                    HIBERNATE + "integration.envers.enabled=true")
                .withJpa()
                .withBean(PersistenceManagedTypes.class, Catalog::types));
    factory = shop.context.getBean(EntityManagerFactory.class);
    entities = SharedEntityManagerCreator.createSharedEntityManager(factory);
    shop.context
        .getBean(AbstractEntityManagerFactoryBean.class)
        .setEntityManagerInitializer(
            entities -> {
              entities.setProperty("initialized", true);
              // Spring's manager overrides this for a transaction that may write.
              entities.unwrap(Session.class).setHibernateFlushMode(FlushMode.MANUAL);
            });
    // Hibernate's first use is slow, and the calls of slow work are set aside.
    stock();
    take(() -> entities.persist(new Invoice()));
  }

  @AfterAll
  void stop() {
    shop.close();
  }

  @BeforeEach
  void stock() {
    item = shop.itemWith(100);
  }

  @ParameterizedTest
  @ValueSource(classes = {StrictTally.class, LooseTally.class})
  void theCacheHidesNoChangeOfAnEarlierCallInTheBatch(Class<? extends Tally> type) {
    UUID id = cached(type);

    together(
            8,
            i -> {
              entities.find(type, id).add(1);
              entities.flush();
              // Someone else caches the committed row again.
              assertThat(total(type, id)).isLessThan(8);
            })
        .forEach(answer -> answer.join().orThrow());

    assertThat(total(type, id)).isEqualTo(8);
  }

  @ParameterizedTest
  @ValueSource(classes = {StrictTally.class, LooseTally.class})
  void nothingOfADiscardedAttemptReachesTheCache(Class<? extends Tally> type) {
    UUID changed = cached(type);
    Set<UUID> inserted = ConcurrentHashMap.newKeySet();
    String query = "select sum(total) from " + type.getSimpleName() + " where id = :id";
    Function<EntityManager, Object> cachedQuery =
        entities ->
            entities
                .createQuery(query)
                .setParameter("id", changed)
                .setHint("org.hibernate.cacheable", true)
                .getSingleResult();

    assertThat(outside(cachedQuery)).isEqualTo(0L);

    List<CompletableFuture<Outcome>> answers =
        together(
            6,
            i -> {
              Tally tally = BeanUtils.instantiateClass(type);
              entities.persist(tally);
              inserted.add(tally.id());
              entities.find(type, changed).add(i == 3 ? 100 : 1);
              entities.flush();
              entities.clear();
              inserted.forEach(id -> entities.find(type, id));
              entities.find(type, changed);
              assertThat(cachedQuery.apply(entities)).isNotEqualTo(0L);
              assertThat(total(type, changed)).isLessThan(100);
              if (i == 3) {
                throw new IllegalArgumentException("bad work");
              }
            });

    assertThat(answers.stream().filter(CompletableFuture::isCompletedExceptionally)).hasSize(1);
    assertThat(total(type, changed)).isEqualTo(5);
    assertThat(outside(cachedQuery)).isEqualTo(5L);
    assertThat(inserted).hasSizeGreaterThan(6);
    assertThat(inserted.stream().filter(id -> outside(other -> other.find(type, id)) != null))
        .hasSize(5);
  }

  @Test
  void enversRecordsARevisionForEachAppliedCall() {
    String order = id();
    Invoice shared = new Invoice();
    shared.request = order + "shared";
    take(() -> shared.id = entities.merge(shared).id);

    List<CompletableFuture<Outcome>> answers =
        together(
            6,
            i -> {
              Invoice invoice = new Invoice();
              invoice.request = order;
              entities.persist(invoice);
              entities.find(Invoice.class, shared.id, LockModeType.PESSIMISTIC_WRITE).amount++;
              if (i == 3) {
                throw new IllegalArgumentException("bad work");
              }
            });

    assertThat(answers.stream().filter(CompletableFuture::isCompletedExceptionally)).hasSize(1);
    String revisions = "SELECT rev FROM invoice_aud WHERE request = ? ORDER BY rev";
    List<Long> created = shop.jdbc.queryForList(revisions, Long.class, order);
    assertThat(created).hasSize(5).doesNotHaveDuplicates();
    assertThat(shop.jdbc.queryForList(revisions, Long.class, shared.request))
        .hasSize(6)
        .containsAll(created);
    assertThat(
            shop.jdbc.queryForList(
                "SELECT amount FROM invoice_aud WHERE request = ? ORDER BY rev",
                Integer.class,
                shared.request))
        .containsExactly(0, 1, 2, 3, 4, 5);
  }

  @Test
  void theSessionIsSetUpAsSpringWouldSetItUp() {
    Maker[] maker = {null};

    take(
        () -> {
          assertThat(entities.getProperties()).containsKey("initialized");
          maker[0] = new Maker();
          entities.persist(maker[0]);
        });

    assertThat(isStored(maker[0])).isTrue();
  }

  @Test
  void aSessionThatSharesTheTransactionIsFlushedToo() {
    Maker[] maker = {null};

    take(
        () -> {
          SharedSessionBuilder builder = entities.unwrap(Session.class).sessionWithOptions();
          Session child = ((SessionBuilder) builder.connection()).openSession();
          child.setHibernateFlushMode(FlushMode.AUTO);
          maker[0] = new Maker();
          child.persist(maker[0]);
        });

    assertThat(isStored(maker[0])).isTrue();
  }

  private boolean isStored(Maker maker) {
    return outside(other -> other.find(Maker.class, maker.id)) != null;
  }

  private UUID cached(Class<? extends Tally> type) {
    Tally tally = BeanUtils.instantiateClass(type);
    shop.inTransaction(tx -> entities.persist(tally));
    assertThat(total(type, tally.id())).isZero();
    assertThat(factory.getCache().contains(type, tally.id())).isTrue();
    return tally.id();
  }

  private int total(Class<? extends Tally> type, UUID id) {
    return outside(other -> other.find(type, id).add(0));
  }

  /** Reads as any other thread of the application would. */
  private <T> T outside(Function<EntityManager, T> read) {
    try (EntityManager other = factory.createEntityManager()) {
      return read.apply(other);
    }
  }

  private void take(Runnable work) {
    shop.headroom.with(work).deduct(id(), item.line(1)).orThrow();
  }

  private List<CompletableFuture<Outcome>> together(int calls, IntConsumer work) {
    return Batches.together(
        shop,
        item,
        calls,
        i -> shop.headroom.with(() -> work.accept(i)).async().deduct(id(), item.line(1)));
  }
}
