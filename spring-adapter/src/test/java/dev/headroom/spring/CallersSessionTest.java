package dev.headroom.spring;

import static dev.headroom.spring.Shop.id;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Counter;
import dev.headroom.NotAppliedException;
import dev.headroom.Outcome;
import dev.headroom.catalog.Catalog;
import dev.headroom.catalog.Catalog.Maker;
import dev.headroom.catalog.Catalog.Product;
import dev.headroom.catalog.Catalog.Review;
import dev.headroom.jdbi.BatchWriter;
import dev.headroom.spring.TransactionsContract.Event;
import dev.headroom.spring.TransactionsContract.Listeners;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.hibernate.Hibernate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Work that is given an entity of the caller's own session, as under open-in-view. */
class CallersSessionTest {
  @AutoClose
  private static final Shop shop =
      new Shop(
          App.onNewDatabase()
              .with("spring.jpa.hibernate.ddl-auto=create-only")
              .withJpa()
              .withBean(PersistenceManagedTypes.class, Catalog::types)
              .withBean(Listeners.class));

  private static final EntityManagerFactory factory =
      shop.context.getBean(EntityManagerFactory.class);
  private static final EntityManager entities =
      SharedEntityManagerCreator.createSharedEntityManager(factory);

  private final Counter item = shop.itemWith(50);
  private final EntityManager inView = factory.createEntityManager();
  private Product product;

  enum Change {
    NUMBER("sold", product -> product.sold = 7),
    ARRAY("picture", product -> product.picture[0] = 7),
    EMBEDDED("size", product -> product.size.width = 7),
    CONVERTED("converted", product -> product.converted.text = "new"),
    JSON("asJson", product -> product.asJson.text = "new"),
    ASSOCIATION("maker", product -> product.maker = null),
    LOADED_ELEMENT("boxes", product -> product.boxes.get("a").width = 7),
    LOADED_KEY("boxes", product -> product.boxes.put("b", product.boxes.remove("a"))),
    UNLOADED_LIST("reviews", product -> product.reviews.add(new Review()));

    final String property;

    @SuppressWarnings("ImmutableEnumChecker")
    final Consumer<Product> make;

    Change(String property, Consumer<Product> make) {
      this.property = property;
      this.make = make;
    }
  }

  enum Call {
    BLOCKING,
    ASYNC,
    WRITER,
    BEFORE_COMMIT,
    IF_REJECTED;

    void run(Counter item, Runnable work) throws Throwable {
      BatchWriter<Runnable> writer = (connection, calls) -> calls.forEach(c -> c.value().run());
      Runnable publish =
          () -> shop.context.publishEvent(new Event(TransactionPhase.BEFORE_COMMIT, work));
      Outcome unused =
          switch (this) {
            case BLOCKING -> shop.headroom.with(work).deduct(id(), item.line(1));
            case WRITER -> shop.headroom.with(writer, work).deduct(id(), item.line(1));
            case BEFORE_COMMIT -> shop.headroom.with(publish).deduct(id(), item.line(1));
            case IF_REJECTED ->
                shop.headroom.with(() -> {}, no -> work.run()).deduct(id(), item.line(99));
            case ASYNC -> {
              var answer = shop.headroom.with(work).async().deduct(id(), item.line(1));
              Throwable failure = answer.handle((outcome, thrown) -> thrown).join();
              if (failure != null) {
                throw failure;
              }
              yield answer.join();
            }
          };
    }
  }

  @BeforeEach
  void openInView() {
    UUID id = newProduct();
    TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(inView));
    product = entities.find(Product.class, id);
    Hibernate.initialize(product.boxes);
  }

  @AfterEach
  void endWebRequest() {
    TransactionSynchronizationManager.unbindResourceIfPossible(factory);
    if (inView.isOpen()) {
      inView.close();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aChangeOfAnyKindIsRefusedByName(Change change) {
    assertRefused(() -> take(() -> change.make.accept(product)), "Product." + change.property);
  }

  @ParameterizedTest
  @EnumSource
  void aChangeIsRefusedInEveryKindOfCall(Call call) {
    assertRefused(() -> call.run(item, () -> product.sold = 7), "Product.sold");
  }

  @ParameterizedTest
  @EnumSource
  void aLazyLoadIsRefusedEvenIfTheWorkCatchesIt(Call call) {
    Runnable swallowing = () -> assertThatThrownBy(product.reviews::size).isNotNull();

    assertRefused(() -> call.run(item, product.maker::addOrder), "lazy collection or a proxy");
    assertRefused(() -> call.run(item, swallowing), "lazy collection or a proxy");

    assertThat(product.reviews).isEmpty();
    assertThat(product.maker.addOrder()).isOne();
  }

  @Test
  void aChangeThroughALoadedProxyIsRefused() {
    Hibernate.initialize(product.maker);

    assertRefused(() -> take(product.maker::addOrder), "Maker.orders");
  }

  @Test
  void aProxyIsRefusedInASessionThatHasNoEntities() {
    UUID id = newProduct();
    inView.clear();
    Maker maker = entities.getReference(Maker.class, id);

    assertRefused(() -> take(maker::addOrder), "lazy collection or a proxy");
  }

  @Test
  void savingTheChangedEntityDoesNotHelpSinceASecondRunWouldChangeItAgain() {
    Runnable work =
        () -> {
          product.sold++;
          entities.merge(product);
        };

    assertRefused(() -> take(work), "Product.sold");
  }

  @Test
  void readingAndReferringToTheEntityAreFine() {
    product.sold = 3;

    take(
        () -> {
          Review review = new Review();
          review.product = product;
          entities.persist(review);
          entities.merge(product).sold += product.boxes.size();
        });

    assertThat(inView.contains(product)).isTrue();
    assertThat(product.reviews).hasSize(1);
    assertThat(storedSold()).isEqualTo(4);
  }

  @Test
  void aLaterTransactionOfTheWebRequestDoesNotSaveTheChange() {
    Runnable failing =
        () -> {
          product.sold = 7;
          throw new IllegalArgumentException("bad work");
        };
    assertThatThrownBy(() -> take(failing)).hasMessageContaining("bad work");

    shop.inTransaction(tx -> entities.persist(new Maker()));
    take(() -> {});

    assertThat(storedSold()).isZero();
  }

  @Test
  void whereTheSessionCannotBeClearedItsFlushIsRefused() {
    assertRefused(() -> Call.ASYNC.run(item, () -> product.sold = 7), "Product.sold");
    assertThatThrownBy(() -> shop.inTransaction(tx -> {})).hasStackTraceContaining("Product.sold");

    assertThatThrownBy(
            () ->
                shop.inTransaction(
                    tx -> {
                      Product attached = entities.find(Product.class, product.id);
                      var own = shop.headroom.with(() -> attached.sold = 7).onItsOwn();
                      assertThatThrownBy(() -> own.deduct(id(), item.line(1)))
                          .isInstanceOf(NotAppliedException.class);
                    }))
        .hasStackTraceContaining("Product.sold");

    assertThat(storedSold()).isZero();
  }

  @Test
  void joinedTheChangeIsSaved() {
    shop.inTransaction(tx -> take(() -> product.sold = product.maker.addOrder()));

    assertThat(storedSold()).isOne();
  }

  @Test
  void onItsOwnTheCallersPendingChangesAreItsOwnBusiness() {
    shop.inTransaction(
        tx -> {
          product.sold = 7;
          shop.headroom.with(() -> {}).onItsOwn().deduct(id(), item.line(1)).orThrow();
        });

    assertThat(storedSold()).isEqualTo(7);
  }

  @Test
  void itFailsOnlyTheCallsOfItsSessionEvenAfterThatHasClosed() {
    BatchWriter<Runnable> writer = (connection, calls) -> calls.forEach(c -> c.value().run());

    List<CompletableFuture<Outcome>> answers =
        Batches.together(
            shop,
            item,
            4,
            i -> {
              if (i == 2) {
                endWebRequest();
              }
              Runnable work = i < 2 ? () -> product.sold = 7 : () -> {};
              return shop.headroom.with(writer, work).async().deduct(id(), item.line(1));
            });

    assertThat(answers)
        .map(CompletableFuture::isCompletedExceptionally)
        .containsExactly(true, true, false, false);
  }

  @Test
  void theCallerOfAsyncMayLoadWhileTheWorkRuns() {
    CompletableFuture<Boolean> running = new CompletableFuture<>();
    CompletableFuture<Boolean> loaded = new CompletableFuture<>();
    Runnable work =
        () -> {
          running.complete(true);
          loaded.join();
        };
    CompletableFuture<Outcome> answer = shop.headroom.with(work).async().deduct(id(), item.line(1));

    running.join();
    Hibernate.initialize(product.reviews);
    Hibernate.initialize(product.maker);
    loaded.complete(true);

    assertThat(answer.join().isApplied()).isTrue();
  }

  @Test
  void theChangeOfARunThatWasTooSlowIsNotMissedByTheNextRun() {
    AtomicInteger runs = new AtomicInteger();
    CompletableFuture<Boolean> over = new CompletableFuture<Boolean>().orTimeout(30, SECONDS);
    Runnable work =
        () -> {
          product.sold = 7;
          if (runs.incrementAndGet() == 1) {
            over.join();
          }
        };

    assertRefused(
        () -> shop.headroom.with(work).deduct(id(), item.line(1)).orThrow(), "Product.sold");
    over.complete(true);
  }

  private static UUID newProduct() {
    Product product = new Product();
    shop.inTransaction(tx -> entities.persist(product));
    return product.id;
  }

  private void take(Runnable work) {
    shop.headroom.with(work).deduct(id(), item.line(1)).orThrow();
  }

  private void assertRefused(ThrowingCallable call, String cause) {
    assertThatThrownBy(call)
        .isInstanceOf(NotAppliedException.class)
        .hasMessageContaining("loaded outside")
        .hasMessageContaining(cause);
    assertThat(shop.committed(item)).isEqualTo(50);
    assertThat(storedSold()).isZero();
  }

  private int storedSold() {
    try (EntityManager other = factory.createEntityManager()) {
      return other.find(Product.class, product.id).sold;
    }
  }
}
