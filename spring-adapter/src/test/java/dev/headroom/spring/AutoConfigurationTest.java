package dev.headroom.spring;

import static dev.headroom.spring.Shop.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Balance;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.HeadroomListener;
import dev.headroom.NotAppliedException;
import dev.headroom.Outcome;
import dev.headroom.SchemaException;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.micrometer.HeadroomMetrics;
import dev.headroom.testservers.TestServer;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class AutoConfigurationTest {
  @Test
  void runsOnTheBootThatTheBuildAskedFor() {
    assertThat(SpringBootVersion.getVersion())
        .isEqualTo(System.getProperty("expected.boot.version"));
  }

  @Test
  void createsNoTablesUnlessEmbeddedOrAsked() {
    assertThatThrownBy(App.on(TestServer.primary().newDatabase())::start)
        .hasRootCauseInstanceOf(SchemaException.class)
        .hasMessageContaining("headroom.install-schema=always");
    assertThatThrownBy(App.embedded().starterOnly().with("headroom.install-schema=never")::start)
        .hasRootCauseInstanceOf(SchemaException.class);
  }

  @Test
  void installsAfterFlywayWhichRefusesASchemaThatIsNotEmpty() {
    try (Shop shop = new Shop(App.onNewDatabase().withFlyway())) {
      assertThat(shop.jdbc.queryForList("SELECT id FROM customer")).isEmpty();
      assertThat(shop.committed(shop.itemWith(1))).isOne();
    }
  }

  @Test
  void findsTheTablesThatFlywayMadeEvenWithLazyInitialization() {
    App app =
        App.embedded()
            .withFlyway()
            .with(
                "headroom.install-schema=never",
                "spring.main.lazy-initialization=true",
                "spring.flyway.locations=classpath:dev/headroom/jdbi/schema/{vendor}");
    try (ConfigurableApplicationContext context = app.start()) {
      assertThat(context.getBeanFactory().containsSingleton("headroom")).isTrue();
    }
  }

  @Test
  void declaredLimitsFollowTheApplicationsClock() {
    Clock clock = Clock.fixed(Instant.parse("2030-03-01T14:59:00Z"), ZoneOffset.UTC);
    App app =
        App.embedded()
            .starterOnly()
            .with("spring.profiles.active=limits")
            .withBean(Clock.class, () -> clock);
    try (ConfigurableApplicationContext context = app.start()) {
      Headroom headroom = context.getBean(Headroom.class);
      Limits limits = context.getBean(Limits.class);

      Balance daily = headroom.balance(limits.get("daily-spend").counter("m"));
      assertThat(daily.limit()).isEqualByComparingTo("300000");
      assertThat(daily.resetsAt()).contains(Instant.parse("2030-03-01T15:00:00Z"));
      assertThat(headroom.balance(limits.get("one-per-buyer").counter("u")).resetsAt()).isEmpty();
    }
  }

  @Test
  void customizersOverridePropertiesAndListenersHearOfIt() {
    List<Boolean> sweeps = new ArrayList<>();
    HeadroomListener listener =
        new HeadroomListener() {
          @Override
          public void onStart(IntSupplier queueDepth, boolean sweeperRuns) {
            sweeps.add(sweeperRuns);
          }
        };
    App app =
        App.embedded()
            .starterOnly()
            .with("headroom.sweeper=false")
            .withBean(HeadroomListener.class, () -> listener);
    app.start().close();
    app.withBean(HeadroomCustomizer.class, () -> builder -> builder.sweeper(true)).start().close();
    assertThat(sweeps).containsExactly(false, true);
  }

  @Test
  void backsOffForTheUsersOwnBeans() {
    Headroom own = Headroom.inMemory();
    Limits limits = new Limits(List.of());
    App app =
        App.embedded()
            .starterOnly()
            .withBean(Headroom.class, () -> own)
            .withBean(Limits.class, () -> limits);
    try (ConfigurableApplicationContext context = app.start()) {
      assertThat(context.getBean(Headroom.class)).isSameAs(own);
      assertThat(context.getBean(Limits.class)).isSameAs(limits);
      assertThat(context.getBeansOfType(HeadroomMetrics.class)).isEmpty();
    }
  }

  @Test
  void backsOffWhereNoDataSourceIsPrimary() {
    App app =
        App.embedded()
            .starterOnly()
            .withBean(DataSource.class, () -> new DriverManagerDataSource("jdbc:h2:mem:"));
    try (ConfigurableApplicationContext context = app.start()) {
      assertThat(context.getBeansOfType(Headroom.class)).isEmpty();
    }
  }

  @Test
  void reportsToBootsMeterRegistry() {
    try (Shop shop = new Shop(App.embedded())) {
      Counter item = shop.itemWith(5);
      shop.takeOne(item);
      shop.inTransaction(tx -> shop.takeOne(item));
      MeterRegistry registry = shop.context.getBean(MeterRegistry.class);
      assertThat(registry.get("headroom.calls").tag("operation", "deduct").counter().count())
          .isEqualTo(2);
    }
  }

  @Test
  void shutdownAnswersWhatItAcceptedAndRefusesTheRest() {
    String url = TestServer.primary().newDatabase();
    // One call to a commit, so that most are still queued at the shutdown.
    Shop shop =
        new Shop(
            App.on(url)
                .with(
                    "headroom.install-schema=always",
                    "headroom.max-batch-size=1",
                    "headroom.timeout=2m"));
    Counter item = shop.itemWith(100);
    List<CompletableFuture<Outcome>> accepted;
    try (shop) {
      accepted =
          IntStream.range(0, 100)
              .mapToObj(i -> shop.headroom.async().deduct(id(), item.line(1)))
              .toList();
    }

    assertThat(accepted).allMatch(call -> call.isDone() && call.join().isApplied());
    assertThatThrownBy(() -> shop.takeOne(item)).isInstanceOf(NotAppliedException.class);
    try (JdbiHeadroom next = JdbiHeadroom.builder(url).build()) {
      assertThat(next.balance(item).available()).isZero();
    }
  }
}
