package dev.headroom.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Repair;
import dev.headroom.Stock;
import dev.headroom.StockLevel;
import dev.headroom.StoreHeadroom;
import dev.headroom.Window;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JsonTest {
  /** Each as Boot sets it up, with nothing of Headroom's registered. */
  enum Jackson {
    TWO(
        new ObjectMapper()
                .findAndRegisterModules()
                .disable(
                    SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
                    SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            ::writeValueAsString),
    THREE(tools.jackson.databind.json.JsonMapper.shared()::writeValueAsString);

    @SuppressWarnings("ImmutableEnumChecker") // A mapper is not changed after it is set up.
    private final Writer writer;

    Jackson(Writer writer) {
      this.writer = writer;
    }
  }

  interface Writer {
    String write(Object value) throws JsonProcessingException;
  }

  private static final ObjectMapper READER =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
  private static final Instant NOW = Instant.parse("2030-05-15T12:00:00Z");
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");
  private static final String SHOES_JSON =
      """
      {"name": "warehouse", "key": "shoes", "kind": "stock", "stock": true, "windowUnit": null,
       "rollingLength": null, "lotName": null, "window": null}""";

  private final StoreHeadroom headroom = Headroom.inMemory(Clock.fixed(NOW, ZoneOffset.UTC));

  @AfterEach
  void close() {
    headroom.close();
  }

  @ParameterizedTest
  @EnumSource
  void outcomes(Jackson jackson) throws Exception {
    headroom.restock("delivery", SHOES.line(10)).orThrow();
    Counter day = Limit.named("spend").per(Window.day(ZoneOffset.UTC)).of(5).counter("m-1");

    assertWrites(
        jackson,
        headroom.reserve("cart", Duration.ofMinutes(5), SHOES.line(3)),
        """
        {"applied": true, "replayed": false, "early": false, "expiresAt": "2030-05-15T12:05:00Z",
         "movements": [{"counter": %s, "usedChange": 3, "limitChange": 0, "lots": [], "owed": 0,
           "balance": {"limit": 10, "used": 3, "available": 7, "overdrawn": 0, "withheld": 0, "paused": false, "resetsAt": null}}]}
        """
            .formatted(SHOES_JSON));
    assertWrites(
        jackson,
        headroom.deduct("big", day.at(NOW).line(new BigDecimal("5.50"))),
        """
        {"applied": false, "replayed": false, "reason": "INSUFFICIENT",
         "shortfalls": [{"requested": 5.5, "available": 5, "resetsAt": null,
           "counter": {"name": "spend", "key": "m-1", "kind": "day", "stock": false, "windowUnit": "DAY",
             "rollingLength": null, "lotName": null,
             "window": {"start": "2030-05-15T00:00:00Z", "end": "2030-05-16T00:00:00Z"}}}]}
        """);
  }

  @ParameterizedTest
  @EnumSource
  void levelsLotsAndHistory(Jackson jackson) throws Exception {
    headroom.note("lorry 4").restock("delivery", SHOES.line(1_000), NOW.plusSeconds(60)).orThrow();
    headroom.reserve("cart", Duration.ofMinutes(5), SHOES.line(300)).orThrow();
    StockLevel level = headroom.level(SHOES);

    assertWrites(
        jackson,
        level,
        """
        {"counter": %s, "held": 300, "onHand": 1000, "floor": 0, "asOf": null,
         "mark": %s,
         "balance": {"limit": 1000, "used": 300, "available": 700, "overdrawn": 0, "withheld": 0, "paused": false, "resetsAt": null}}
        """
            .formatted(SHOES_JSON, READER.writeValueAsString(level.mark())));
    assertWrites(
        jackson,
        headroom.lots(SHOES),
        """
        [{"expiresAt": "2030-05-15T12:01:00Z", "left": 700, "name": null, "paused": false}]""");
    assertWrites(
        jackson,
        headroom.history(SHOES, 0, 1),
        """
        [{"cursor": %s, "at": "2030-05-15T12:00:00Z", "operation": "RESTOCK", "requestId": "delivery",
          "originalId": null, "usedChange": 0, "limitChange": 1000, "note": "lorry 4",
          "balance": {"limit": 1000, "used": 0, "available": 1000, "overdrawn": 0, "withheld": 0, "paused": false, "resetsAt": null}}]
        """
            .formatted(headroom.history(SHOES, 0, 1).get(0).cursor()));
    assertThat(
            json(jackson, headroom.balances(List.of(SHOES)))
                .at("/stock warehouse~1shoes/available")
                .asInt())
        .isEqualTo(700);
    assertThat(json(jackson, headroom.maintenance().reconcile()).get("clean").asBoolean()).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void theFeedTellsTwoRollingLengthsApart(Jackson jackson) throws Exception {
    for (int hours : new int[] {1, 24}) {
      Limit calls = Limit.named("calls").per(Window.rolling(Duration.ofHours(hours))).of(5);
      headroom.consume(calls.counter("m-1").line(1)).orThrow();
    }

    assertThat(json(jackson, headroom.changes("", 10)).findValuesAsText("rollingLength"))
        .containsOnly("PT1H", "PT24H");
  }

  @Test
  void aRepairIsItsDriftAndItsSteps() throws Exception {
    try (Shop shop = new Shop(App.embedded())) {
      shop.itemWith(5);
      shop.jdbc.update("UPDATE headroom_counter SET used_amount = 2");
      Repair repair = shop.headroom.maintenance().planRepairs().get(0);

      for (Jackson jackson : Jackson.values()) {
        JsonNode written = json(jackson, repair);
        assertThat(written.fieldNames()).toIterable().containsExactlyInAnyOrder("drift", "steps");
        assertThat(written.at("/drift/actual/used").asInt()).isEqualTo(2);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void amountsAreExact(Jackson jackson) throws Exception {
    headroom.restock("most", SHOES.line(new BigDecimal("99999999999999999999.99999999"))).orThrow();
    headroom.deduct("least", SHOES.line(new BigDecimal("0.00000001"))).orThrow();

    assertWrites(
        jackson,
        headroom.balance(SHOES),
        """
        {"limit": 99999999999999999999.99999999, "used": 0.00000001,
         "available": 99999999999999999999.99999998, "overdrawn": 0, "withheld": 0, "paused": false, "resetsAt": null}
        """);
  }

  @ParameterizedTest
  @EnumSource
  void usersTextStaysText(Jackson jackson) throws Exception {
    String text = "a\",\"applied\":false}\\\r\n\0\uD55C\uD83D\uDC5F";
    headroom.note(text).restock(text, Stock.named(text).counter(text).line(1)).orThrow();

    JsonNode request = json(jackson, headroom.request(text).orElseThrow());

    assertThat(List.of("/id", "/note", "/lines/0/counter/name", "/outcome/movements/0/counter/key"))
        .map(path -> request.at(path).asText())
        .containsOnly(text);
    assertThat(request.at("/outcome/applied").asBoolean()).isTrue();
  }

  private static void assertWrites(Jackson jackson, Object value, String expected)
      throws Exception {
    assertThat((Object) json(jackson, value)).isEqualTo(READER.readTree(expected));
  }

  private static JsonNode json(Jackson jackson, Object value) throws Exception {
    return READER.readTree(jackson.writer.write(value));
  }
}
