package dev.headroom.spring;

import static dev.headroom.spring.Shop.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Counter;
import dev.headroom.RejectedException;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.testservers.TestServer;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;

/** Runs the code that the Spring pages of the manual show. */
class ManualTest {
  static class OwnBean {
    // docs:start spring-own-bean
    @Bean
    @DependsOnDatabaseInitialization
    SpringHeadroom headroom(DataSource shop, @Value("${shop.jdbc-url}") String url) {
      JdbiHeadroom.Builder builder =
          JdbiHeadroom.builder(url).callersTransaction(SpringHeadroom::isInTransaction);
      return new SpringHeadroom(builder.installSchema().build(), shop);
    }
    // docs:end
  }

  @Test
  void checksOutInTheSharedCommit() {
    try (Shop shop =
        new Shop(App.embedded().withJpa().withBean(Store.class).withBean(JpaCheckout.class))) {
      shop.headroom.restock(id(), Checkout.WAREHOUSE.counter("shoes").line(1)).orThrow();
      JpaCheckout checkout = shop.context.getBean(JpaCheckout.class);

      assertThat(checkout.place("first", "ann", "shoes").isApplied()).isTrue();
      assertThat(checkout.place("first", "ann", "shoes").replayed()).isTrue();
      assertThat(checkout.place("second", "bob", "shoes").isApplied()).isFalse();

      assertThat(shop.context.getBean(JpaCheckout.Orders.class).findAll())
          .map(order -> order.number)
          .containsExactly("first");
    }
  }

  @Test
  void checksOutThroughABeanOfTheUsersOwn() {
    String url = TestServer.primary().newDatabase();
    App app =
        App.on(url)
            .with("spring.profiles.active=limits", "shop.jdbc-url=" + url)
            .withBean(OwnBean.class)
            .withBean(Checkout.class);
    try (Shop shop = new Shop(app)) {
      shop.jdbc.execute("CREATE TABLE orders (id VARCHAR(36) PRIMARY KEY)");
      Counter shoes = Checkout.WAREHOUSE.counter("shoes");
      shop.headroom.restock(id(), shoes.line(5)).orThrow();
      Checkout checkout = shop.context.getBean(Checkout.class);

      checkout.place("first", "ann", "shoes");
      assertThatThrownBy(() -> checkout.place("second", "ann", "shoes"))
          .isInstanceOf(RejectedException.class);
      checkout.placeHot("hot", "shoes");
      checkout.placeInBatch("batched", "shoes");

      assertThat(shop.jdbc.queryForList("SELECT id FROM orders", String.class))
          .containsExactlyInAnyOrder("first", "hot", "batched");
      assertThat(shop.headroom.request("second")).isEmpty();
      assertThat(shop.committed(shoes)).isEqualTo(2);
    }
  }
}
