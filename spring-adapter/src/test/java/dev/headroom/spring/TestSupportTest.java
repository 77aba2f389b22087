package dev.headroom.spring;

import static dev.headroom.spring.Shop.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.NotAppliedException;
import dev.headroom.StoreHeadroom;
import dev.headroom.jdbi.BatchWriter;
import dev.headroom.spring.Store.Buyer;
import dev.headroom.spring.Store.Buyers;
import dev.headroom.spring.Store.Outboxes;
import dev.headroom.spring.Store.Sales;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.transaction.TransactionStatus;

/** What passes in an application's test also passes in production. */
class TestSupportTest {
  private static final ThreadLocal<String> UNREGISTERED = new ThreadLocal<>();

  @AutoConfigureHeadroom
  static class TestClass {}

  @AutoClose
  private static final Shop shop =
      new Shop(App.embedded().withJpa().withBean(Store.class).withBean(TestClass.class));

  private final Buyers buyers = shop.context.getBean(Buyers.class);
  private final Sales sales = shop.context.getBean(Sales.class);
  private final Counter item = shop.itemWith(5);

  enum Place {
    PRODUCTION,
    TEST;

    /** Spring's test framework begins its transaction by hand too. */
    void run(Runnable code) {
      TransactionStatus test = this == TEST ? shop.manager.getTransaction(null) : null;
      try {
        code.run();
      } finally {
        if (test != null) {
          shop.manager.rollback(test);
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void workAndItsBeforeCommitListenersWrite(Place place) {
    Outboxes outbox = shop.context.getBean(Outboxes.class);
    long before = outbox.count();

    place.run(
        () -> {
          String buyer = buyers.save(new Buyer(id())).id;
          take(() -> sales.sell(id(), buyer));
          assertThat(outbox.count()).isEqualTo(before + 1);
        });

    assertThat(outbox.count() - before).isEqualTo(place == Place.TEST ? 0 : 1);
    assertThat(shop.committed(item)).isEqualTo(place == Place.TEST ? 5 : 4);
  }

  @ParameterizedTest
  @EnumSource
  void aChangeToAnEntityFromOutsideIsSavedOnlyIfTheCallJoins(Place place) {
    place.run(
        () -> {
          Buyer buyer = buyers.save(new Buyer(id()));
          if (place == Place.TEST) {
            // As under open-in-view. Without it, the entity is detached and no session saves it.
            assertThatThrownBy(() -> take(() -> buyer.points++))
                .hasMessageContaining("Buyer.points");
          } else {
            take(() -> buyer.points++);
          }
          assertThat(buyers.findById(buyer.id).orElseThrow().points).isZero();

          shop.inTransaction(
              tx -> {
                Buyer attached = buyers.findById(buyer.id).orElseThrow();
                take(() -> attached.points++);
              });
          assertThat(buyers.findById(buyer.id).orElseThrow().points).isOne();
        });
  }

  @ParameterizedTest
  @EnumSource
  void whatCannotWorkFails(Place place) {
    UNREGISTERED.set("ann");
    place.run(
        () -> {
          for (Runnable work :
              List.<Runnable>of(
                  () -> shop.addNote(UNREGISTERED.get().trim()),
                  () -> sales.sell(id(), "nobody"),
                  () -> sales.apart(() -> {}),
                  () -> shop.takeOne(item),
                  () -> shop.itemWith(1))) {
            assertThatThrownBy(() -> take(work)).isInstanceOf(NotAppliedException.class);
          }
          assertThat(shop.headroom.balance(item).available()).isEqualByComparingTo("5");
        });
    UNREGISTERED.remove();
  }

  @Test
  void wipeLeavesNoCounterOrIdOfAnyTenant() {
    List<Headroom> tenants = List.of(shop.headroom, shop.headroom.tenant("ann & bob"));
    for (int test = 0; test < 2; test++) {
      for (Headroom tenant : tenants) {
        assertThat(tenant.restock("delivery", item.line(3 + test)).orThrow().replayed()).isFalse();
        tenant.reserve("order", Duration.ofMinutes(1), item.line(1)).orThrow();
        assertThat(tenant.changes("", 100)).isNotEmpty();
      }

      Place.TEST.run(shop.context.getBean(TestCounters.class)::wipe);

      for (Headroom tenant : tenants) {
        assertThat(tenant.level(item).onHand()).isZero();
        assertThat(tenant.request("order")).isEmpty();
        assertThat(tenant.changes("", 100)).isEmpty();
      }
    }
  }

  @Test
  void afterAWipeALimitFunctionIsAskedAgain() {
    AtomicInteger stub = new AtomicInteger();
    Counter spend = Limit.named("spend").of(key -> stub.get()).counter("ann");

    for (int amount : new int[] {1, 9, 4}) {
      shop.context.getBean(TestCounters.class).wipe();
      stub.set(amount);

      shop.headroom.deduct("order", spend.line(amount)).orThrow();
      assertThat(shop.headroom.balance(spend).available()).isZero();
    }
  }

  @Test
  void inMemoryRunsAWriterAndSaysThatItHasNoConnection() {
    List<String> written = new ArrayList<>();
    BatchWriter<String> mocked = (connection, applied) -> written.add(applied.get(0).value());
    BatchWriter<String> sql = (connection, applied) -> connection.createStatement().close();
    try (StoreHeadroom memory = Headroom.inMemory()) {
      memory.onItsOwn().with(mocked, "a").restock("a", item.line(1)).orThrow();

      assertThat(written).containsExactly("a");
      assertThatThrownBy(() -> memory.with(sql, "b").deduct("b", item.line(1)))
          .hasMessageContaining("has no connection");
    }
  }

  private void take(Runnable work) {
    shop.headroom.with(work).deduct(id(), item.line(1)).orThrow();
  }
}
