package dev.headroom.spring;

import static dev.headroom.spring.Shop.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import brave.handler.MutableSpan;
import brave.handler.SpanHandler;
import brave.propagation.TraceContext;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.NotAppliedException;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.testservers.TestServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.MethodInvoker;

class ActuatorTest {
  private final List<MutableSpan> spans = new CopyOnWriteArrayList<>();

  @Test
  void isUpUntilItsTablesCannotBeRead() throws Exception {
    try (Shop shop = new Shop(withHealth(App.embedded()).with("headroom.sweeper=false"))) {
      assertThat(health(shop).toString()).contains("\"UP\"", "\"queueDepth\":0");

      shop.jdbc.execute("DROP TABLE headroom_counter CASCADE");

      assertThat(health(shop).toString())
          .contains("\"DOWN\"")
          .containsIgnoringCase("headroom_counter");
    }
  }

  @Test
  void isDownOnceWritesFindTheServerReadOnly() throws Exception {
    String url = TestServer.shared("postgres").newDatabase();
    JdbiHeadroom.builder(url).installSchema().build().close();
    App app =
        withHealth(App.on(url))
            .with(
                "headroom.timeout=1s",
                "headroom.sweeper=false",
                "headroom.pool.url=" + url + "&options=-c%20default_transaction_read_only=on");
    try (Shop shop = new Shop(app)) {
      assertThatThrownBy(() -> shop.itemWith(1)).isInstanceOf(NotAppliedException.class);

      assertThat(health(shop).toString()).contains("\"DOWN\"", "a connection that can write");
    }
  }

  @Test
  void checksAHeadroomOfTheUsersOwn() throws Exception {
    App app = withHealth(App.embedded()).withBean(Headroom.class, Headroom::inMemory);
    try (ConfigurableApplicationContext context = app.start()) {
      assertThat(health(context).toString()).contains("\"UP\"");
    }
  }

  @Test
  void everyWayToCallIsASpanInTheCallersTrace() {
    try (Shop shop = new Shop(traced(App.onNewDatabase()))) {
      Counter item = shop.itemWith(5);
      spans.clear();

      Observation.createNotStarted("checkout", shop.context.getBean(ObservationRegistry.class))
          .observe(
              () -> {
                shop.takeOne(item);
                shop.headroom.async().deduct(id(), item.line(1)).join().orThrow();
                shop.inTransaction(tx -> shop.takeOne(item));
              });

      MutableSpan checkout = spans.remove(spans.size() - 1);
      assertThat(spans)
          .map(span -> span.tag("mode"))
          .containsExactly("blocking", "async", "joined");
      assertThat(spans)
          .allSatisfy(
              span -> {
                assertThat(span.name()).isEqualTo("headroom deduct");
                assertThat(span.parentId()).isEqualTo(checkout.id());
                assertThat(span.tags())
                    .containsKeys("headroom.wait.ms", "headroom.batch.id", "headroom.batch.size");
              });
      MeterRegistry meters = shop.context.getBean(MeterRegistry.class);
      assertThat(meters.get("hikaricp.connections.usage").tag("pool", "headroom").timer().count())
          .isPositive();
      assertThat(
              meters.get("hikaricp.connections.max").gauges().stream()
                  .filter(gauge -> gauge.getId().getTag("pool").startsWith("headroom"))
                  .mapToDouble(gauge -> gauge.value())
                  .sum())
          .isEqualTo(10);
      assertThat(meters.get("headroom.call").timers())
          .flatMap(timer -> timer.getId().getTags())
          .map(tag -> tag.getKey())
          .containsOnly("operation", "mode", "outcome", "reason", "error");
    }
  }

  @Test
  void bootsSwitchesTurnThemOff() throws Exception {
    App app =
        withHealth(traced(App.embedded()))
            .with(
                "management.observations.enable.headroom=false",
                "management.health.headroom.enabled=false");
    try (Shop shop = new Shop(app)) {
      shop.takeOne(shop.itemWith(1));

      assertThat(spans).isEmpty();
      assertThat(health(shop).isNull()).isTrue();
    }
  }

  private App traced(App app) {
    SpanHandler collector =
        new SpanHandler() {
          @Override
          public boolean end(TraceContext context, MutableSpan span, Cause cause) {
            return spans.add(span);
          }
        };
    return app.with("management.tracing.sampling.probability=1")
        .withBean(SpanHandler.class, () -> collector);
  }

  private static App withHealth(App app) {
    return app.with("spring.jmx.enabled=true", "management.endpoint.health.show-details=always");
  }

  private static JsonNode health(Shop shop) throws Exception {
    return health(shop.context);
  }

  /** Asks Boot's endpoint, which is another class in each version. */
  private static JsonNode health(ConfigurableApplicationContext context) throws Exception {
    MethodInvoker endpoint = new MethodInvoker();
    endpoint.setTargetObject(context.getBean("healthEndpoint"));
    endpoint.setTargetMethod("healthForPath");
    endpoint.setArguments((Object) new String[] {"headroom"});
    endpoint.prepare();
    return new ObjectMapper().valueToTree(endpoint.invoke());
  }
}
