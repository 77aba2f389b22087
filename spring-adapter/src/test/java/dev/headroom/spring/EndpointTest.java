package dev.headroom.spring;

import static com.fasterxml.jackson.core.json.JsonWriteFeature.ESCAPE_NON_ASCII;
import static dev.headroom.spring.Shop.id;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headroom.Counter;
import dev.headroom.Limit;
import dev.headroom.RequestState;
import dev.headroom.Stock;
import dev.headroom.Window;
import java.net.CookieManager;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;

/** The Actuator endpoint over HTTP, behind Spring Security's defaults. */
class EndpointTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Stock SHELF = Stock.named("shelf");
  private static final String EXPOSED = "management.endpoints.web.exposure.include=headroom";
  private static final String WRITABLE = "management.endpoint.headroom.access=unrestricted";

  private static Shop shop;
  private static Client ann;

  private record Answer(int status, JsonNode body) {
    String at(String pointer) {
      return body.at(pointer).asText();
    }
  }

  private record Client(HttpClient http, String base) {
    Client(Shop of) {
      this(
          HttpClient.newBuilder().cookieHandler(new CookieManager()).build(),
          "http://127.0.0.1:%s/actuator/headroom"
              .formatted(of.context.getEnvironment().getProperty("local.server.port")));
    }

    Answer get(String path) throws Exception {
      return send(HttpRequest.newBuilder(URI.create(base + path)));
    }

    HttpRequest.Builder toWrite(String path) throws Exception {
      HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base + path));
      get("")
          .body
          .path("writeHeaders")
          .properties()
          .forEach(header -> request.header(header.getKey(), header.getValue().asText()));
      return request;
    }

    Answer post(String action, Map<String, ?> fields) throws Exception {
      return send(
          toWrite("/" + action)
              .header("Content-Type", "application/json")
              .POST(BodyPublishers.ofString(JSON.writeValueAsString(fields))));
    }

    Answer send(HttpRequest.Builder request) throws Exception {
      String login = Base64.getEncoder().encodeToString("ann:secret".getBytes(UTF_8));
      HttpResponse<String> response =
          http.send(
              request.header("Authorization", "Basic " + login).build(),
              HttpResponse.BodyHandlers.ofString());
      return new Answer(response.statusCode(), JSON.readTree(response.body()));
    }
  }

  static class WithoutCsrf {
    @Bean
    SecurityFilterChain open(HttpSecurity http) throws Exception {
      return http.csrf(csrf -> csrf.disable()).build();
    }
  }

  private static App web() {
    return App.embedded()
        .with(
            "spring.main.web-application-type=servlet",
            "server.address=127.0.0.1",
            "server.port=0",
            "spring.security.user.name=ann",
            "spring.security.user.password=secret");
  }

  @BeforeAll
  static void start() {
    shop =
        new Shop(
            web()
                .with(
                    EXPOSED,
                    WRITABLE,
                    "headroom.limits.seats.amount=5",
                    // The application's own JSON settings do not reach the endpoint.
                    "spring.jackson.property-naming-strategy=SNAKE_CASE"));
    ann = new Client(shop);
    stocked("shoes", 10);
    shop.headroom.restock("used", SHELF.counter("twin").line(1)).orThrow();
    shop.headroom.consume(Limit.named("shelf").of(1).counter("twin").line(1)).orThrow();
  }

  @AfterAll
  static void stop() {
    shop.close();
  }

  private static Counter stocked(String key, long units) {
    shop.headroom.restock(id(), SHELF.counter(key).line(units)).orThrow();
    return SHELF.counter(key);
  }

  private static Map<String, Object> on(Counter counter, Object... more) {
    Map<String, Object> fields =
        new HashMap<>(
            Map.of("id", id(), "reason", "ticket 7", "name", counter.name(), "key", counter.key()));
    for (int i = 0; i < more.length; i += 2) {
      fields.put((String) more[i], more[i + 1]);
    }
    return fields;
  }

  @Test
  void itIsHiddenAndThenReadOnlyUntilTheUserSaysOtherwise() throws Exception {
    try (Shop hidden = new Shop(web().with(WRITABLE))) {
      assertThat(new Client(hidden).get("").status).isEqualTo(404);
    }
    try (Shop readOnly = new Shop(web().with(EXPOSED).withBean(WithoutCsrf.class))) {
      Counter item = readOnly.itemWith(3);
      Client client = new Client(readOnly);

      assertThat(client.get("").body.get("actions")).isEmpty();
      assertThat(client.get("/counters").at("/items/0/level/onHand")).isEqualTo("3");
      assertThat(client.post("recount", on(item, "amount", 0)).status).isEqualTo(405);
      assertThat(readOnly.committed(item)).isEqualTo(3);
    }
  }

  @Test
  void itShowsACounterWithWhoHoldsItAndWhoWasRefused() throws Exception {
    String key = "a/b?&=%+ <i>신발";
    Counter item = stocked(key, 2);
    Instant deadline = Instant.parse("2099-01-01T00:00:00Z");
    shop.headroom.restock(id(), item.line(3), deadline).orThrow();
    shop.headroom.reserve("cart/1", HOUR, item.line(1)).orThrow();
    assertThat(shop.headroom.deduct("greedy", item.line(9)).isApplied()).isFalse();

    Answer found = ann.get("/counters?key=" + URLEncoder.encode("a/b?", UTF_8));
    Answer counter = ann.get("/counter?name=shelf&key=" + URLEncoder.encode(key, UTF_8));

    assertThat(found.body.get("items")).hasSize(1);
    assertThat(found.at("/items/0/level/counter/key")).isEqualTo(key);
    assertThat(counter.at("/level/onHand")).isEqualTo("5");
    assertThat(counter.at("/lots/items/0/expiresAt")).isEqualTo(deadline.toString());
    assertThat(counter.at("/holds/items/0/requestId")).isEqualTo("cart/1");
    assertThat(counter.at("/history/items/0/operation")).isEqualTo("RESERVE");
    assertThat(counter.at("/rejections/items/0/shortfall/available")).isEqualTo("4");
    assertThat(ann.get("/request?id=greedy").at("/request/outcome/reason"))
        .isEqualTo("INSUFFICIENT");
    assertThat(ann.get("/request?id=greedy&tenant=acme").status).isEqualTo(404);
  }

  @ParameterizedTest
  @CsvSource({"counters, 3", "lots, 3", "holds, 3", "history, 7", "rejections, 3"})
  void everyListingIsPaged(String view, int size) throws Exception {
    Counter item = stocked(view, 9);
    for (int i = 1; i <= 3; i++) {
      shop.headroom.reserve(id(), HOUR, item.line(1)).orThrow();
      assertThat(shop.headroom.deduct(id(), item.line(99)).isApplied()).isFalse();
    }
    for (int i = 1; i <= 3; i++) {
      shop.headroom.restock(id(), item.line(1), Instant.now().plus(HOUR.multipliedBy(i))).orThrow();
      stocked(view + i % 2, 1);
    }

    List<JsonNode> items = new ArrayList<>();
    String after = "";
    do {
      Answer page =
          ann.get(
              "/%s?name=shelf&key=%1$s&max=2&after=%s"
                  .formatted(view, URLEncoder.encode(after, UTF_8)));
      assertThat(page.body.get("items").size()).isLessThanOrEqualTo(2);
      page.body.get("items").forEach(items::add);
      after = page.at("/next");
    } while (!after.isEmpty());

    assertThat(items).hasSize(size).doesNotHaveDuplicates();
  }

  @Test
  void aRecountIsOneRequestWhoseNoteNamesTheUser() throws Exception {
    Counter item = stocked("recounted", 10);
    Map<String, Object> fields = on(item, "amount", 7);

    assertThat(ann.post("recount", fields).at("/outcome/replayed")).isEqualTo("false");
    shop.takeOne(item);
    assertThat(ann.post("recount", fields).at("/outcome/replayed")).isEqualTo("true");

    assertThat(shop.committed(item)).isEqualTo(6);
    assertThat(shop.headroom.request((String) fields.get("id")).orElseThrow().note())
        .contains("ann: ticket 7");
  }

  @Test
  void aLateRecountKeepsTheSalesSince() throws Exception {
    Counter item = stocked("late", 10);
    Instant counted = shop.headroom.recentHistory(item, 0, 1).get(0).at();
    shop.takeOne(item);

    ann.post("recount", on(item, "amount", "7.5", "asOf", counted.toString()));

    assertThat(shop.headroom.level(item).onHand()).isEqualTo("6.5");
  }

  @Test
  void onlyThePathChoosesTheActionAndTheView() throws Exception {
    Counter item = stocked("by-path", 2);

    assertThat(ann.post("pause", on(item, "action", "recount", "amount", 0)).at("/field"))
        .isEqualTo("action");
    assertThat(ann.get("/request?view=repairs").status).isEqualTo(400);
    assertThat(shop.committed(item)).isEqualTo(2);
  }

  @Test
  void aLotIsPausedTracedAndWrittenOff() throws Exception {
    Counter item = stocked("recalled", 2);
    shop.headroom.restock(id(), item.lot("B17").line(5)).orThrow();
    shop.headroom.deduct("sold of B17", item.lot("B17").line(1)).orThrow();

    assertThat(ann.post("pause", on(item, "lot", "B17")).status).isEqualTo(200);
    assertThat(shop.committed(item)).isEqualTo(2);
    assertThat(ann.get("/claims?name=shelf&key=recalled&lot=B17").at("/items/0/requestId"))
        .isEqualTo("sold of B17");
    assertThat(ann.get("/counter?name=shelf&key=recalled&lot=B17").at("/level/onHand"))
        .isEqualTo("4");
    assertThat(ann.post("write-off", on(item, "lot", "B17", "amount", 5)).at("/outcome/reason"))
        .isEqualTo("INSUFFICIENT");
    assertThat(ann.post("pause", on(item, "lot", "typo")).at("/outcome/reason"))
        .isEqualTo("UNKNOWN_LOT");
    ann.post("write-off", on(item, "lot", "B17", "amount", 3));
    ann.post("resume", on(item, "lot", "B17"));

    assertThat(shop.committed(item)).isEqualTo(3);
  }

  @Test
  void aCalendarLimitIsPausedByItsWindow() throws Exception {
    Counter daily = Limit.named("calls").per(Window.day(ZoneOffset.UTC)).of(5).counter("m-2");
    Instant later = Instant.parse("2099-01-01T12:00:00Z");
    shop.headroom.consume(daily.at(later).line(1)).orThrow();

    assertThat(ann.post("pause", on(daily)).at("/field")).isEqualTo("at");
    ann.post("pause", on(daily, "at", later.toString()));

    assertThat(shop.committed(daily.at(later))).isZero();
  }

  @Test
  void itReleasesOnlyWhatIsHeld() throws Exception {
    Counter item = stocked("held", 1);
    shop.headroom.reserve("stuck", HOUR, item.line(1)).orThrow();

    assertThat(ann.post("release", Map.of("id", "stuck", "reason", "gone")).status).isEqualTo(200);
    assertThat(ann.post("release", Map.of("id", "typo", "reason", "gone")).status).isEqualTo(404);
    assertThat(ann.post("release", Map.of("id", "used", "reason", "gone")).status).isEqualTo(409);

    assertThat(shop.headroom.request("stuck").orElseThrow().state())
        .isEqualTo(RequestState.RELEASED);
    assertThat(shop.headroom.recentHistory(item, 0, 1).get(0).note()).contains("ann: gone");
    assertThat(shop.headroom.request("typo")).isEmpty();
  }

  @Test
  void itSetsAndClearsLimitsThatAreDeclaredOrOnlyStored() throws Exception {
    Counter declared = shop.context.getBean(Limits.class).get("seats").counter("never used");
    Counter daily = Limit.named("spend").per(Window.day(ZoneOffset.UTC)).of(5).counter("m-1");
    Instant later = Instant.parse("2099-01-01T12:00:00Z");
    shop.headroom.tenant("acme").consume(daily.line(1)).orThrow();

    ann.post("set-limit", on(declared, "amount", 8));
    ann.post("set-limit", on(daily, "amount", 9, "tenant", "acme", "at", later.toString()));

    assertThat(shop.committed(declared)).isEqualTo(8);
    assertThat(shop.headroom.tenant("acme").balance(daily.at(later)).limit()).isEqualTo("9");
    assertThat(shop.headroom.tenant("acme").balance(daily).limit()).isEqualTo("5");
    ann.post("clear-limit", on(declared));
    assertThat(shop.committed(declared)).isEqualTo(5);
  }

  @Test
  void itAppliesJustTheRepairThatWasSeen() throws Exception {
    Counter item = stocked("drifted", 10);
    String byHand = "UPDATE headroom_counter SET used_amount = ? WHERE item_key = 'drifted'";
    shop.jdbc.update(byHand, 7);
    String outdated = ann.get("/repairs").at("/items/0/plan");
    shop.jdbc.update(byHand, 8);
    Answer plans = ann.get("/repairs");
    Map<String, Object> fields = on(item, "plan", plans.at("/items/0/plan"));

    assertThat(plans.at("/items/0/steps/0")).isEqualTo("Add -8 to used");
    assertThat(ann.post("repair", on(item, "plan", outdated)).status).isEqualTo(409);
    assertThat(ann.post("repair", fields).status).isEqualTo(200);
    assertThat(ann.post("repair", fields).at("/outcome/replayed")).isEqualTo("true");
    assertThat(shop.committed(item)).isEqualTo(10);
    assertThat(shop.headroom.recentHistory(item, 0, 1).get(0).note()).contains("ann: ticket 7");
  }

  @ParameterizedTest
  @CsvSource({
    "counters?max=0, 400, max",
    "counters?max=501, 400, max",
    "counter?key=shoes, 400, name",
    "counter?name=shelf&key=twin, 400, kind",
    "counter?name=shelf&key=typo, 404, key",
    "counter?name=shelf&key=shoes&at=2030-01-01T00:00:00Z, 400, at",
    "level?name=shelf&key=shoes&asOf=yesterday, 400, asOf",
    "holds?name=shelf&key=shoes&after=x, 400, after",
    "history?name=shelf&key=shoes&after=-1, 400, after",
    "rejections?name=shelf&key=shoes&after=x, 400, after",
    "claims?name=shelf&key=shoes, 400, lot",
    "level?name=seats&key=any&lot=B17, 400, lot",
    "request, 400, id",
    "everything, 404, view"
  })
  void aBadReadNamesItsField(String path, int status, String field) throws Exception {
    Answer answer = ann.get("/" + path);

    assertThat(answer.status).isEqualTo(status);
    assertThat(answer.at("/field")).isEqualTo(field);
  }

  @ParameterizedTest
  @CsvSource({
    "recount, id, , 400",
    "recount, id, used, 409",
    "recount, reason, ' ', 400",
    "recount, amount, , 400",
    "recount, amount, many, 400",
    "recount, amount, 1e999999999, 400",
    "recount, amount, 0.000000001, 400",
    "recount, key, \uD800, 400",
    "recount, key, typo, 404",
    "recount, asOf, -999999999-01-01T00:00:00Z, 400",
    "write-off, amount, -1, 400",
    "set-limit, name, shelf, 400",
    "repair, plan, , 400"
  })
  void aBadWriteNamesItsFieldAndChangesNothing(
      String action, String field, String value, int status) throws Exception {
    String body =
        JSON.writer()
            .with(ESCAPE_NON_ASCII)
            .writeValueAsString(on(SHELF.counter("shoes"), "amount", 1, field, value));
    Answer answer =
        ann.send(
            ann.toWrite("/" + action)
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofString(body)));

    assertThat(answer.status).as(answer.toString()).isEqualTo(status);
    assertThat(answer.at("/field")).isEqualTo(field);
    assertThat(shop.committed(SHELF.counter("shoes"))).isEqualTo(10);
  }

  /** These are all that a browser sends to another site without asking it first. */
  @ParameterizedTest
  @CsvSource({
    "''",
    "text/plain",
    "application/x-www-form-urlencoded",
    "multipart/form-data; boundary=x"
  })
  void aWriteThatIsNotJsonIsRefused(String contentType) throws Exception {
    HttpRequest.Builder request =
        ann.toWrite("/recount?id=forged&reason=none&name=shelf&key=shoes&amount=0")
            .POST(BodyPublishers.noBody());

    Answer answer =
        ann.send(contentType.isEmpty() ? request : request.header("Content-Type", contentType));

    assertThat(answer.status).isEqualTo(415);
    assertThat(shop.headroom.request("forged")).isEmpty();
  }
}
