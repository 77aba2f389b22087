package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Line;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** A call that must be refused at once, with words that name the field and its bound. */
public record BadInput(
    String name, Function<Headroom, ?> call, Class<? extends Exception> error, List<String> words) {
  private static final Counter STOCK = Topic.SHOES;
  private static final Counter LIMIT = Topic.DAILY;
  private static final Line ONE = STOCK.line(1);
  private static final Duration TTL = Topic.TTL;

  /** 86 characters, which are 258 bytes. */
  private static final String LONG = "가".repeat(86);

  /** Asserts that the instance refuses every kind of invalid input. */
  public static void assertAllRefusedBy(Headroom headroom) {
    for (BadInput input : all()) {
      assertThat(catchThrowable(() -> input.call.apply(headroom)))
          .as(input.name)
          .isInstanceOf(input.error)
          .hasMessageContainingAll(input.words.toArray(String[]::new));
    }
  }

  private static List<BadInput> all() {
    Line largest = STOCK.line(new BigDecimal("99999999999999999999"));
    List<Line> tooMany = Collections.nCopies(5_001, ONE);
    return List.of(
        missing("requestId", h -> h.deduct(null, ONE)),
        missing("requestId", h -> h.cancel(null)),
        missing("requestId", h -> h.request(null)),
        missing("refundId", h -> h.refund(null, "id", ONE)),
        missing("line", h -> h.deduct("id", (Line) null)),
        missing("lines", h -> h.confirm("id", (List<Line>) null)),
        missing("lines", h -> h.restock("id", Arrays.asList(ONE, null))),
        missing("amount", h -> STOCK.line(null)),
        missing("ttl", h -> h.reserve("id", null, ONE)),
        missing("limit", h -> h.setLimit("id", LIMIT, null)),
        missing("counter", h -> h.balance(null)),
        missing("tenant", h -> h.tenant(null)),
        illegal("empty id", h -> h.deduct("", ONE), "requestId", "255"),
        illegal("long id", h -> h.release(LONG), "requestId", "255"),
        illegal("long change id", h -> h.adjust(LONG, "id", ONE), "changeId", "255"),
        illegal("half a character", h -> h.deduct("\ud83d", ONE), "requestId", "surrogate"),
        illegal("refund of itself", h -> h.refund("id", "id", ONE), "refundId"),
        illegal("empty key", h -> Topic.WAREHOUSE.counter(""), "key", "255"),
        illegal("long key", h -> Topic.WAREHOUSE.counter("k".repeat(256)), "key", "255"),
        illegal("long name", h -> Limit.named(LONG), "name", "255"),
        illegal("empty tenant", h -> h.tenant(""), "tenant", "255"),
        illegal("negative amount", h -> STOCK.line(-1), "amount", "0"),
        illegal("negative limit", h -> h.setLimit("id", LIMIT, -1), "limit", "0"),
        illegal("9 decimals", h -> STOCK.line(new BigDecimal("1E-9")), "amount", "8"),
        illegal("21 digits", h -> STOCK.line(new BigDecimal("1E+20")), "amount", "20"),
        illegal("21 digits summed", h -> h.deduct("id", List.of(largest, ONE)), "amount", "20"),
        illegal("no lines", h -> h.deduct("id", List.of()), "lines", "1"),
        illegal("no lines to confirm", h -> h.confirm("id", List.of()), "lines", "1"),
        illegal("5,001 lines", h -> h.reserve("id", TTL, tooMany), "lines", "5,000"),
        illegal("5,001 lines to check", h -> h.check(tooMany), "lines", "5,000"),
        illegal("no ttl", h -> h.reserve("id", Duration.ZERO, ONE), "ttl"),
        illegal("endless ttl", h -> h.extend("id", Duration.ofSeconds(Long.MAX_VALUE)), "ttl"),
        illegal("restock of a limit", h -> h.restock("id", LIMIT.line(1)), "restock", "Stock"),
        illegal("setLimit of stock", h -> h.setLimit("id", STOCK, 1), "setLimit", "Limit"),
        illegal("withLimit of stock", h -> STOCK.withLimit(1), "withLimit", "Limit"),
        illegal("history without its window", h -> h.history(LIMIT, 0, 1), "inWindow", "window"),
        missing("requestId", h -> h.clearLimit(null, LIMIT)),
        missing("counter", h -> h.clearLimit("id", null)),
        illegal("clearLimit of stock", h -> h.clearLimit("id", STOCK), "clearLimit", "Limit"),
        illegal("balance at the end of time", h -> h.balance(LIMIT, Instant.MAX), "inWindow"),
        illegal("balance at the dawn of time", h -> h.balance(LIMIT, Instant.MIN), "inWindow"),
        illegal("history at the end of time", h -> h.history(LIMIT, Instant.MAX, 0, 1), "inWindow"),
        illegal(
            "history at the dawn of time", h -> h.history(LIMIT, Instant.MIN, 0, 1), "inWindow"),
        illegal("empty page", h -> h.history(STOCK, 0, 0), "max", "1"),
        illegal("huge page", h -> h.history(STOCK, 0, 10_001), "max", "10"));
  }

  private static BadInput missing(String field, Function<Headroom, ?> call) {
    return new BadInput("null " + field, call, NullPointerException.class, List.of(field));
  }

  private static BadInput illegal(String name, Function<Headroom, ?> call, String... words) {
    return new BadInput(name, call, IllegalArgumentException.class, List.of(words));
  }
}
