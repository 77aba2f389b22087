package dev.headroom.spring;

import static dev.headroom.spring.Shop.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Counter;
import dev.headroom.NotAppliedException;
import dev.headroom.jdbi.BatchWriter;
import dev.headroom.spring.TransactionsContract.Event;
import dev.headroom.spring.TransactionsContract.Listeners;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.mybatis.spring.SqlSessionTemplate;
import org.mybatis.spring.transaction.SpringManagedTransactionFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.boot.SpringBootVersion;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.ExtendedEntityManagerCreator;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.NestedTransactionNotSupportedException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Whatever library a writer uses, its work commits with its request, or the call throws. */
class WorkApartTest {
  private static final String INSERT = "INSERT INTO note (id) VALUES (?)";
  private static final String SESSION_CONTEXT =
      SpringBootVersion.getVersion().startsWith("3")
          ? "org.springframework.orm.hibernate5.SpringSessionContext"
          : "org.springframework.orm.jpa.hibernate.SpringSessionContext";

  interface Notes extends JpaRepository<Note, String> {}

  interface Mapper {
    @Insert("INSERT INTO note (id) VALUES (#{id})")
    void add(String id);
  }

  @EnableJpaRepositories(considerNestedRepositories = true)
  static class Repositories {}

  @AutoClose
  private static final Shop shop =
      new Shop(
          App.onNewDatabase()
              .withJpa()
              .with(
                  "spring.jpa.properties.hibernate.current_session_context_class="
                      + SESSION_CONTEXT)
              .withBean(Repositories.class)
              .withBean(
                  DriverManagerDataSource.class,
                  () -> new DriverManagerDataSource("jdbc:h2:mem:reports;DB_CLOSE_DELAY=-1"),
                  bean -> ((AbstractBeanDefinition) bean).setDefaultCandidate(false))
              .withBean(Listeners.class));

  private static final DataSource source = shop.context.getBean(DataSource.class);
  private static final DataSource otherSource = new DelegatingDataSource(source);
  private static final JdbcTransactionManager jdbcManager = new JdbcTransactionManager(source);
  private static final EntityManagerFactory factory =
      shop.context.getBean(EntityManagerFactory.class);
  private static final EntityManager entities =
      SharedEntityManagerCreator.createSharedEntityManager(factory);
  private static final Mapper batchMapper = batchMapper(source);

  private final Counter item = shop.itemWith(5);
  private final String note = id();

  @BeforeAll
  static void watchTheJdbcManager() {
    SpringHeadroom.watch(jdbcManager);
  }

  /** Ways to add a note that only a JPA transaction would commit. */
  enum Jpa {
    PERSIST,
    PERSIST_AND_FLUSH,
    MERGE,
    CURRENT_SESSION,
    SPRING_DATA;

    void add(String id) {
      switch (this) {
        case PERSIST -> entities.persist(new Note(id));
        case PERSIST_AND_FLUSH -> {
          entities.persist(new Note(id));
          entities.flush();
        }
        case MERGE -> entities.merge(new Note(id));
        case CURRENT_SESSION ->
            factory.unwrap(SessionFactory.class).getCurrentSession().persist(new Note(id));
        case SPRING_DATA -> shop.context.getBean(Notes.class).save(new Note(id));
      }
    }
  }

  /** Ways to add a note in a commit of its own. */
  enum Apart {
    REQUIRES_NEW,
    NOT_SUPPORTED,
    SECOND_MANAGER,
    EXTENDED_ENTITY_MANAGER;

    void add(String id) {
      switch (this) {
        case REQUIRES_NEW -> addWith(TransactionDefinition.PROPAGATION_REQUIRES_NEW, id);
        case NOT_SUPPORTED -> addWith(TransactionDefinition.PROPAGATION_NOT_SUPPORTED, id);
        case SECOND_MANAGER ->
            new TransactionTemplate(new JdbcTransactionManager(otherSource))
                .executeWithoutResult(tx -> new JdbcTemplate(otherSource).update(INSERT, id));
        case EXTENDED_ENTITY_MANAGER ->
            ExtendedEntityManagerCreator.createContainerManagedEntityManager(factory)
                .persist(new Note(id));
      }
    }

    private static void addWith(int propagation, String id) {
      TransactionTemplate template = new TransactionTemplate(jdbcManager);
      template.setPropagationBehavior(propagation);
      template.executeWithoutResult(tx -> shop.addNote(id));
    }
  }

  @ParameterizedTest
  @EnumSource
  void jpaIsRefusedInAJdbcTransaction(Jpa way) {
    assertRefusedJoined(way::add);
  }

  @Test
  void hibernatesCurrentSessionIsRefused() {
    assertRefusedOnItsOwn(Jpa.CURRENT_SESSION::add);
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "CURRENT_SESSION")
  void jpaCommitsInASharedCommitAlsoFromCallbacks(Jpa way) {
    List<String> more = List.of(id(), id());

    take(
        id -> {
          way.add(id);
          beforeCommit(() -> way.add(more.get(0)));
          beforeCompletion(() -> way.add(more.get(1)));
        });

    assertCommitted();
    assertThat(more).allMatch(shop::hasNote);
  }

  @Test
  void aTransactionalDaoOfPlainSqlTakesPartBesideJpa() {
    assertThatThrownBy(
            () ->
                take(id -> List.of(1, 2).forEach(n -> shop.inTransaction(tx -> shop.addNote(id)))))
        .isInstanceOf(NotAppliedException.class);
    assertNothingCommitted();
    take(id -> shop.inTransaction(tx -> shop.addNote(id)));

    assertCommitted();
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "CURRENT_SESSION")
  void jpaCommitsInAJpaTransaction(Jpa way) {
    shop.inTransaction(tx -> take(way::add));

    assertCommitted();
  }

  @ParameterizedTest
  @EnumSource
  void aCommitApartIsRefused(Apart way) {
    assertRefusedOnItsOwn(way::add);
    assertRefusedOnItsOwn(id -> beforeCommit(() -> way.add(id)));
    assertRefusedJoined(way::add);
  }

  @Test
  void aChangeToALoadedEntityCommitsOrIsRefused() {
    String loaded = id();
    shop.addNote(loaded);

    assertRefusedJoined(id -> entities.find(Note.class, loaded).text = "changed");
    take(id -> entities.find(Note.class, loaded).text = "changed");

    assertThat(entities.find(Note.class, loaded).text).isEqualTo("changed");
  }

  @Test
  void theEntityManagerOfOpenInViewIsRefusedOnlyIfTheWriterUsesIt() {
    assertRefused(() -> joinInView(jdbcManager, Jpa.PERSIST::add));
    joinInView(jdbcManager, shop::addNote);

    assertCommitted();
  }

  @Test
  void theEntityManagerOfOpenInViewCommitsInAJpaTransaction() {
    joinInView(shop.manager, Jpa.PERSIST::add);

    assertCommitted();
  }

  private void joinInView(PlatformTransactionManager manager, Consumer<String> work) {
    try (EntityManager inView = factory.createEntityManager()) {
      TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(inView));
      assertThat(entities.find(Note.class, note)).isNull();
      new TransactionTemplate(manager).executeWithoutResult(tx -> take(work));
    } finally {
      TransactionSynchronizationManager.unbindResource(factory);
    }
  }

  @Test
  void anotherDataSourceIsRefused() {
    assertRefusedOnItsOwn(id -> new JdbcTemplate(otherSource).execute("SELECT 1"));
    assertRefusedJoined(id -> new JdbcTemplate(otherSource).execute("SELECT 1"));
  }

  @Test
  void anotherDataSourceOfTheApplicationRunsNoStatement() {
    JdbcTemplate reports = new JdbcTemplate(shop.context.getBean(DriverManagerDataSource.class));
    reports.execute("CREATE TABLE note (id CHAR(36))");

    assertRefusedOnItsOwn(id -> reports.update(INSERT, id));
    assertRefusedJoined(id -> reports.update(INSERT, id));
    assertRefused(
        () ->
            shop.inTransaction(
                tx -> {
                  reports.execute("SELECT 1");
                  take(id -> reports.update(INSERT, id));
                }));

    assertThat(reports.queryForList("SELECT * FROM note")).isEmpty();
  }

  @Test
  void aManagerWithoutSynchronizationGuardsItsWritersToo() {
    JdbcTransactionManager silent = new JdbcTransactionManager(source);
    silent.setTransactionSynchronization(AbstractPlatformTransactionManager.SYNCHRONIZATION_NEVER);
    SpringHeadroom.watch(silent);
    TransactionTemplate transaction = new TransactionTemplate(silent);

    for (Apart way : Apart.values()) {
      assertRefused(() -> transaction.executeWithoutResult(tx -> take(way::add)));
    }
    assertRefused(() -> transaction.executeWithoutResult(tx -> take(Jpa.PERSIST::add)));
    transaction.executeWithoutResult(tx -> take(batchMapper::add));

    assertCommitted();
  }

  @Test
  void nestedIsASavepointUnderTheJdbcManagerAndFailsUnderJpas() {
    TransactionTemplate nested = new TransactionTemplate(jdbcManager);
    nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
    String undone = id();

    assertThatThrownBy(
            () -> take(id -> shop.template(Propagation.NESTED).executeWithoutResult(tx -> {})))
        .hasCauseInstanceOf(NestedTransactionNotSupportedException.class);
    take(
        id -> {
          shop.addNote(id);
          nested.executeWithoutResult(
              tx -> {
                shop.addNote(undone);
                tx.setRollbackOnly();
              });
        });

    assertCommitted();
    assertThat(shop.hasNote(undone)).isFalse();
  }

  @Test
  void asyncInsideIsRefusedAsAnyWriteIs() {
    assertRefusedOnItsOwn(id -> shop.headroom.async().deduct(id, item.line(1)).join());
    assertRefusedJoined(id -> shop.headroom.async().deduct(id, item.line(1)).join());
  }

  @Test
  void aRefusalCannotBeSwallowed() {
    assertRefusedOnItsOwn(id -> assertThatThrownBy(() -> Apart.REQUIRES_NEW.add(id)).isNotNull());
  }

  @Test
  void asyncCallsAndRejectionsAreRefusedToo() {
    BatchWriter<String> writer =
        new BatchWriter<>() {
          @Override
          public void write(Connection connection, List<Entry<String>> all) {
            Apart.REQUIRES_NEW.add(note);
          }

          @Override
          public void writeRejected(Connection connection, List<Entry<String>> all) {
            Apart.REQUIRES_NEW.add(note);
          }
        };

    for (int units : new int[] {1, 6}) {
      assertThatThrownBy(
              shop.headroom.with(writer, "").async().deduct(id(), item.line(units))::join)
          .isInstanceOf(CompletionException.class)
          .hasMessageContaining("REQUIRES_NEW");
    }
    assertNothingCommitted();
  }

  @Test
  void aTransactionAwareProxyLeadsToTheBatch() {
    take(id -> new JdbcTemplate(new TransactionAwareDataSourceProxy(source)).update(INSERT, id));

    assertCommitted();
  }

  @Test
  void aMyBatisBatchIsFlushed() {
    take(batchMapper::add);

    assertCommitted();
  }

  @Test
  void aMyBatisBatchThatComesAfterItsFlushIsRefused() {
    assertThatThrownBy(() -> take(id -> beforeCommit(() -> batchMapper.add(id))))
        .isInstanceOf(NotAppliedException.class)
        .hasMessageContaining("never sent");

    assertNothingCommitted();
  }

  @Test
  void whatAFailedJoinedWriterHasLeftPendingNeverCommits() {
    assertCannotCommitAfter(new TransactionTemplate(shop.manager), Jpa.PERSIST::add);
    assertCannotCommitAfter(new TransactionTemplate(jdbcManager), batchMapper::add);
    assertCannotCommitAfter(
        new TransactionTemplate(jdbcManager), id -> beforeCommit(() -> shop.addNote(id)));
  }

  @Test
  void aFailedJoinedWriterOfPlainSqlLeavesTheTransactionUsable() {
    new TransactionTemplate(jdbcManager)
        .executeWithoutResult(
            tx -> {
              failAfter(shop::addNote);
              take(shop::addNote);
              // Outside a writer, nothing is refused.
              Apart.REQUIRES_NEW.add(id());
            });

    assertCommitted();
  }

  private void assertCannotCommitAfter(TransactionTemplate transaction, Consumer<String> work) {
    assertThatThrownBy(() -> transaction.executeWithoutResult(tx -> failAfter(work)))
        .isInstanceOf(UnexpectedRollbackException.class);
    assertNothingCommitted();
  }

  /** The second writer fails, so that the first has no failure of its own to go by. */
  private void failAfter(Consumer<String> work) {
    BatchWriter<String> failing =
        (connection, applied) -> {
          throw new IllegalArgumentException("bad row");
        };
    assertThatThrownBy(
            () ->
                shop.headroom.with(writer(work), note).with(failing, "").deduct(id(), item.line(1)))
        .isInstanceOf(NotAppliedException.class)
        .hasMessageContaining("bad row");
  }

  private void assertRefusedOnItsOwn(Consumer<String> work) {
    assertRefused(() -> take(work));
  }

  private void assertRefusedJoined(Consumer<String> work) {
    assertRefused(
        () -> new TransactionTemplate(jdbcManager).executeWithoutResult(tx -> take(work)));
  }

  private void assertRefused(Runnable call) {
    assertThatThrownBy(call::run)
        .isInstanceOf(NotAppliedException.class)
        .hasMessageContaining("A writer must not");
    assertNothingCommitted();
  }

  private void assertNothingCommitted() {
    assertThat(shop.hasNote(note)).isFalse();
    assertThat(shop.committed(item)).isEqualTo(5);
  }

  private void assertCommitted() {
    assertThat(shop.hasNote(note)).isTrue();
    assertThat(shop.committed(item)).isEqualTo(4);
  }

  private void take(Consumer<String> work) {
    shop.headroom.with(writer(work), note).deduct(id(), item.line(1)).orThrow();
  }

  private static BatchWriter<String> writer(Consumer<String> work) {
    return (connection, applied) -> applied.forEach(entry -> work.accept(entry.value()));
  }

  private static void beforeCommit(Runnable work) {
    shop.context.publishEvent(new Event(TransactionPhase.BEFORE_COMMIT, work));
  }

  private static void beforeCompletion(Runnable work) {
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          @Override
          public void beforeCompletion() {
            work.run();
          }
        });
  }

  static Mapper batchMapper(DataSource source) {
    Configuration settings =
        new Configuration(new Environment("shop", new SpringManagedTransactionFactory(), source));
    settings.addMapper(Mapper.class);
    return new SqlSessionTemplate(
            new SqlSessionFactoryBuilder().build(settings), ExecutorType.BATCH)
        .getMapper(Mapper.class);
  }
}
