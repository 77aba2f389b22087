package dev.headroom.model;

import dev.headroom.Counter;
import dev.headroom.Limit;
import dev.headroom.Stock;
import dev.headroom.Window;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Makes the workload's counters and remembers how it defined each, as the API does not tell. Equal
 * counters may have different amounts, so they are told apart by identity.
 */
final class Definitions {
  static final ZoneId ZONE = ZoneId.of("America/New_York");
  static final List<Counter> STOCKS =
      Stream.of("a", "A ").map(Stock.named("shelf")::counter).toList();

  private static final int FUNCTIONS_ANSWER = 7;
  private static final Counter FROM_FUNCTION =
      Limit.named("spend").per(Window.day(ZONE)).of(counter -> FUNCTIONS_ANSWER).counter("u");

  private final IdentityHashMap<Counter, Integer> amounts = new IdentityHashMap<>();
  private final Set<Counter> withLimit = Collections.newSetFromMap(new IdentityHashMap<>());
  private List<Counter> deployed;

  Definitions() {
    amounts.put(FROM_FUNCTION, FUNCTIONS_ANSWER);
    deploy(6);
  }

  /** Replaces the code with a version that has other constants. */
  void deploy(int constant) {
    Limit.Builder spend = Limit.named("spend");
    deployed =
        List.of(
            STOCKS.get(0),
            STOCKS.get(1),
            constant(spend, constant + 6),
            constant(spend.per(Window.minute(ZONE)), constant),
            FROM_FUNCTION,
            constant(spend.per(Window.month(ZONE)), constant + 3));
  }

  private Counter constant(Limit.Builder limit, int amount) {
    Counter counter = limit.of(amount).counter("u");
    amounts.put(counter, amount);
    return counter;
  }

  List<Counter> deployed() {
    return deployed;
  }

  /** Returns the same counter as the code that is now deployed defines it. */
  Counter deployed(Counter counter) {
    return deployed.get(deployed.indexOf(counter));
  }

  Counter withLimit(Counter counter, int amount) {
    Counter given = counter.withLimit(amount);
    amounts.put(given, amount);
    withLimit.add(given);
    return given;
  }

  boolean isGiven(Counter counter) {
    return withLimit.contains(counter);
  }

  /** Returns the amount that a limit's counter brings to a call. */
  BigDecimal amountOf(Counter counter) {
    return BigDecimal.valueOf(amounts.get(counter));
  }

  @SuppressWarnings("ReferenceEquality") // A copy from withLimit is equal, and asks no function.
  static boolean asksAFunction(Counter counter) {
    return counter == FROM_FUNCTION;
  }
}
