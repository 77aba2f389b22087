package dev.headroom.model;

import static dev.headroom.Operation.ADJUST;
import static dev.headroom.Operation.CANCEL;
import static dev.headroom.Operation.CLEAR_LIMIT;
import static dev.headroom.Operation.CONFIRM;
import static dev.headroom.Operation.CONFIRM_OR_RETAKE;
import static dev.headroom.Operation.DEDUCT;
import static dev.headroom.Operation.EXTEND;
import static dev.headroom.Operation.RECOUNT;
import static dev.headroom.Operation.REFUND;
import static dev.headroom.Operation.RELEASE;
import static dev.headroom.Operation.RESERVE;
import static dev.headroom.Operation.RESTOCK;
import static dev.headroom.Operation.SETTLE;
import static dev.headroom.Operation.SET_LIMIT;
import static dev.headroom.model.Definitions.STOCKS;

import dev.headroom.Counter;
import dev.headroom.Line;
import dev.headroom.Operation;
import dev.headroom.StockLevel;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * Makes up calls of every kind. Counters are few and small, and steps name recent requests, so that
 * calls often meet: sold out, repeated, in conflict, too late or too early.
 */
public final class Workload {
  /** Two minutes before a 25-hour day that also begins a month. */
  public static final Instant START = Instant.parse("2026-11-01T03:58:00Z");

  static final BigDecimal LARGEST = new BigDecimal("99999999999999999999.99999999");

  private static final List<BigDecimal> AMOUNTS =
      Stream.of("0", "0.00000001", "0.5", "1", "1", "1", "2", "2", "2.50", "3", "5")
          .map(BigDecimal::new)
          .toList();
  private static final List<Duration> TTLS = durations("PT10S", "PT20S", "PT90S", "PT13H");
  private static final List<Duration> PAUSES =
      durations("PT0.000001S", "PT9.999999S", "PT10S", "PT10S", "PT10S", "PT20S", "PT60S");
  private static final List<Operation> MIX =
      List.of(
          DEDUCT,
          DEDUCT,
          DEDUCT,
          RESERVE,
          RESERVE,
          RESERVE,
          RESERVE,
          RESERVE,
          RESTOCK,
          RESTOCK,
          SET_LIMIT,
          CLEAR_LIMIT,
          RECOUNT,
          ADJUST,
          ADJUST,
          EXTEND,
          CONFIRM,
          CONFIRM,
          CONFIRM_OR_RETAKE,
          SETTLE,
          RELEASE,
          REFUND,
          REFUND,
          CANCEL,
          CANCEL);
  private static final int RECENT = 8;

  final Definitions definitions = new Definitions();

  private final Function<Counter, StockLevel> readLevel;
  private final Map<Counter, StockLevel> levels = new HashMap<>();
  private final List<Call> calls = new ArrayList<>();
  private RandomGenerator dice;
  private int ids;

  /** The function reads the level on which a recount is based. */
  public Workload(Function<Counter, StockLevel> readLevel) {
    this.readLevel = readLevel;
  }

  /** Returns every counter, as the code that is now deployed defines it. */
  public List<Counter> counters() {
    return definitions.deployed();
  }

  /** Returns a time to let pass. Sums of these often fall on a deadline, or just before one. */
  public static Duration pause(RandomGenerator dice) {
    return dice.nextInt(12) == 0 ? Duration.ofHours(12) : PAUSES.get(dice.nextInt(PAUSES.size()));
  }

  /** Returns a call, now and then from code that has other constants than the last. */
  public Call next(RandomGenerator dice) {
    if (dice.nextInt(25) == 0) {
      deploy(dice);
    }
    return nextOfThisDeployment(dice);
  }

  void deploy(RandomGenerator dice) {
    definitions.deploy(dice.nextInt(2, 10));
  }

  Call nextOfThisDeployment(RandomGenerator dice) {
    this.dice = dice;
    Call call = !calls.isEmpty() && oneIn(7) ? repeat(recent(calls)) : fresh(any(MIX));
    calls.add(call);
    if (calls.size() > 4 * RECENT) {
      calls.remove(0);
    }
    return call;
  }

  private Call repeat(Call call) {
    if (call.operation() == RECOUNT) {
      return call;
    }
    List<Line> lines = new ArrayList<>(redefined(call.lines()));
    Collections.reverse(lines);
    return new Call(call.operation(), call.id(), call.target(), lines, call.ttl(), List.of());
  }

  private Call fresh(Operation operation) {
    return switch (operation) {
      case DEDUCT, RESERVE -> request(operation, lines(counters()));
      case RESTOCK -> request(operation, lines(STOCKS));
      case SET_LIMIT -> request(operation, List.of(limit().line(dice.nextInt(15))));
      case CLEAR_LIMIT -> request(operation, List.of(sometimesGiven(limit()).line(0)));
      case RECOUNT -> recount();
      default -> step(operation);
    };
  }

  private Counter limit() {
    return any(counters().subList(STOCKS.size(), counters().size()));
  }

  private Call request(Operation operation, List<Line> lines) {
    return new Call(operation, id(), null, lines, ttl(operation), List.of());
  }

  private Call recount() {
    List<StockLevel> read = new ArrayList<>();
    for (Counter stock : oneIn(4) ? STOCKS : List.of(any(STOCKS))) {
      if (!levels.containsKey(stock) || oneIn(2)) {
        levels.put(stock, readLevel.apply(stock));
      }
      read.add(levels.get(stock));
    }
    List<Line> lines = read.stream().map(level -> level.counter().line(dice.nextInt(9))).toList();
    return new Call(RECOUNT, id(), null, lines, null, read);
  }

  private Call step(Operation operation) {
    String id = operation == ADJUST || operation == REFUND ? id() : null;
    boolean anyKind = operation == CANCEL || operation == REFUND || oneIn(8);
    List<Call> targets =
        calls.stream()
            .filter(call -> call.id() != null && !call.id().equals(id))
            .filter(call -> anyKind || call.operation() == RESERVE)
            .toList();
    Call target = targets.isEmpty() || oneIn(15) ? null : recent(targets);
    boolean hasLines = id != null || operation == SETTLE || (operation == CONFIRM && oneIn(2));
    List<Line> lines = List.of();
    if (hasLines) {
      boolean unrelated = target == null || oneIn(operation == ADJUST ? 2 : 10);
      lines = unrelated ? lines(counters()) : varied(redefined(target.lines()));
    }
    String notYetSent = "r" + (ids + 1);
    String targetId = target == null ? notYetSent : target.id();
    return new Call(operation, id, targetId, lines, ttl(operation), List.of());
  }

  private Duration ttl(Operation operation) {
    return operation == RESERVE || operation == EXTEND ? any(TTLS) : null;
  }

  /** Returns a new id or, now and then, one that is taken. */
  private String id() {
    return "r" + (ids > 0 && oneIn(20) ? ids - dice.nextInt(Math.min(ids, RECENT)) : ++ids);
  }

  private List<Line> lines(List<Counter> from) {
    if (oneIn(100)) {
      return List.of(any(from).line(LARGEST));
    }
    List<Line> lines = new ArrayList<>();
    // Lines for one counter are summed, so they must agree on its limit.
    Map<Counter, Counter> defined = new HashMap<>();
    do {
      lines.add(defined.computeIfAbsent(any(from), this::sometimesGiven).line(any(AMOUNTS)));
    } while (lines.size() < 4 && oneIn(3));
    return lines;
  }

  private Counter sometimesGiven(Counter counter) {
    return !counter.isStock() && oneIn(10)
        ? definitions.withLimit(counter, dice.nextInt(10))
        : counter;
  }

  /** Code that has been replaced sends nothing more, so an old line comes with today's limit. */
  private List<Line> redefined(List<Line> lines) {
    return lines.stream()
        .map(line -> definitions.deployed(line.counter()).line(line.amount()))
        .toList();
  }

  private List<Line> varied(List<Line> lines) {
    return lines.stream().map(line -> oneIn(3) ? line : line.counter().line(any(AMOUNTS))).toList();
  }

  private <T> T recent(List<T> all) {
    int back = dice.nextInt(Math.min(all.size(), oneIn(2) ? 2 : RECENT));
    return all.get(all.size() - 1 - back);
  }

  private <T> T any(List<T> choices) {
    return choices.get(dice.nextInt(choices.size()));
  }

  private boolean oneIn(int n) {
    return dice.nextInt(n) == 0;
  }

  private static List<Duration> durations(String... texts) {
    return Stream.of(texts).map(Duration::parse).toList();
  }
}
