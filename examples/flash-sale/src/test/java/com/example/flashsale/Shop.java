package com.example.flashsale;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.client.RestClient;
import tools.jackson.databind.JsonNode;

/** The running app, seen over HTTP. Its clock stands still until {@link #pass} moves it. */
final class Shop implements AutoCloseable {
  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
  private final ConfigurableApplicationContext app;
  private final RestClient http;

  Shop(String url, String... settings) {
    InstantSource time = now::get;
    SpringApplication application = new SpringApplication(FlashSaleApplication.class);
    application.addInitializers(
        (GenericApplicationContext context) ->
            context.registerBean(
                "shopClock",
                Clock.class,
                () -> time.withZone(ZoneOffset.UTC),
                bean -> bean.setPrimary(true)));
    Stream<String> common =
        Stream.of(
            "spring.datasource.url=" + url,
            "server.port=0",
            "spring.main.banner-mode=off",
            "logging.level.root=warn");
    app =
        application.run(
            Stream.concat(common, Stream.of(settings)).map(s -> "--" + s).toArray(String[]::new));
    http =
        RestClient.builder()
            .baseUrl("http://127.0.0.1:" + app.getEnvironment().getProperty("local.server.port"))
            .defaultStatusHandler(status -> true, (request, response) -> {})
            .build();
  }

  <T> T bean(Class<T> type) {
    return app.getBean(type);
  }

  void pass(Duration time) {
    now.updateAndGet(instant -> instant.plus(time));
  }

  Buyer buyer(String name) {
    return new Buyer(name);
  }

  @Override
  public void close() {
    app.close();
  }

  final class Buyer {
    private final String name;

    private Buyer(String name) {
      this.name = name;
    }

    Order place(String id, Map<String, Integer> items, long points) {
      return ok(put("/orders/" + id, Map.of("items", items, "points", points), Order.class));
    }

    Order pay(String id, String card) {
      return ok(put("/orders/" + id + "/payment", Map.of("card", card), Order.class));
    }

    Order buy(String id, Map<String, Integer> items, long points, String card) {
      place(id, items, points);
      return pay(id, card);
    }

    Order order(String id) {
      return ok(send(HttpMethod.GET, "/orders/" + id).retrieve().toEntity(Order.class));
    }

    long available(String item) {
      return ok(get("/stock")).get(item).asLong();
    }

    long points() {
      return ok(get("/points")).get("points").asLong();
    }

    /** Returns what the gateway has kept for the order. */
    long charged(String id) {
      return bean(StandInGateway.class).kept(name + "/" + id);
    }

    ResponseEntity<JsonNode> enter() {
      return send(HttpMethod.POST, "/waiting-room").retrieve().toEntity(JsonNode.class);
    }

    ResponseEntity<JsonNode> get(String path) {
      return send(HttpMethod.GET, path).retrieve().toEntity(JsonNode.class);
    }

    /** Returns the status. */
    int put(String path, String json) {
      return put(path, json, JsonNode.class).getStatusCode().value();
    }

    private <T> ResponseEntity<T> put(String path, Object body, Class<T> type) {
      return send(HttpMethod.PUT, path)
          .contentType(MediaType.APPLICATION_JSON)
          .body(body)
          .retrieve()
          .toEntity(type);
    }

    private RestClient.RequestBodySpec send(HttpMethod method, String path) {
      return http.method(method).uri(path).header("X-Buyer", name);
    }

    private static <T> T ok(ResponseEntity<T> response) {
      if (!response.getStatusCode().is2xxSuccessful()) {
        throw new AssertionError(response);
      }
      return response.getBody();
    }
  }
}
