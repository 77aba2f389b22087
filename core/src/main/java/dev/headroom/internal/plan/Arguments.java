package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.Counter;
import dev.headroom.Demand;
import dev.headroom.Draw;
import dev.headroom.Line;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.Durations;
import dev.headroom.internal.Texts;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.RequestId;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Checks one call's arguments.
 *
 * @param tenant as it is stored
 * @param time when the call was made, which decides its windows
 * @param resolver what the call knows of limits
 */
public record Arguments(String tenant, Instant time, LimitResolver resolver) {
  private static final int MAX_LINES = 5_000;
  private static final Duration MIN_TTL = Duration.ofMillis(1);
  private static final Duration MAX_TTL = Duration.ofDays(3_650);

  public Command request(Op op, String requestId, List<CallLine> items) {
    return new Command(op, id(requestId), null, items, resolver);
  }

  /** Returns a request of lines and draws. Each source gets a line of 0. */
  public Command demanding(Op op, String requestId, List<? extends Demand> demands) {
    Demands placed = demands(demands);
    return request(op, requestId, placed.items()).drawing(placed.draws());
  }

  /**
   * Lines and draws in their windows.
   *
   * @param items one for each counter, with 0 for one that is only a source
   * @param draws in the order given
   */
  public record Demands(List<CallLine> items, List<PlacedDraw> draws) {}

  public Demands demands(List<? extends Demand> demands) {
    List<Line> lines = new ArrayList<>(bounded("lines", demands, 1).size());
    List<Draw> draws = new ArrayList<>(0);
    for (Demand demand : demands) {
      if (demand instanceof Draw draw) {
        draws.add(draw);
        draw.sources().forEach(source -> lines.add(source.line(ZERO)));
        bounded("lines and sources", lines, 1);
      } else {
        lines.add((Line) demand);
      }
    }
    if (draws.isEmpty()) {
      return new Demands(lines(lines), List.of());
    }
    Map<Counter, CallLine> placed =
        byCounter(bounded("lines and sources", lines, 1), line -> item(line).at(time));
    return new Demands(
        inLockOrder(placed.values()), draws.stream().map(draw -> drawing(draw, placed)).toList());
  }

  private static PlacedDraw drawing(Draw draw, Map<Counter, CallLine> placed) {
    List<Charge> sources =
        draw.sources().stream()
            .map(
                source ->
                    requireNonNull(placed.get(source.item()))
                        .charge()
                        .of(ZERO)
                        .naming(lotsOf(source.line(ZERO))))
            .toList();
    return new PlacedDraw(draw, sources);
  }

  /** Returns a command that is recorded nowhere but in its counters' history. */
  public Command withoutId(Op op, List<CallLine> items) {
    return new Command(op, null, null, items, resolver);
  }

  public Command step(Op op, String requestId, List<CallLine> items) {
    return new Command(op, null, id(requestId), items, resolver);
  }

  /** Returns a step that is recorded under an id of its own. */
  public Command step(Op op, String field, String ownId, String requestId, List<CallLine> items) {
    if (Texts.checked(field, ownId).equals(requestId)) {
      throw new IllegalArgumentException(field + " must differ from requestId");
    }
    return new Command(op, new RequestId(tenant, ownId), id(requestId), items, resolver);
  }

  public RequestId id(String requestId) {
    return new RequestId(tenant, Texts.checked("requestId", requestId));
  }

  /** Returns the lines in their windows, summed by counter and in lock order. */
  public List<CallLine> lines(List<Line> lines) {
    return summed(lines, line -> item(line).at(time));
  }

  /**
   * As {@link #lines}, for lines that refer to an earlier request, whose windows apply unless they
   * name one.
   */
  public List<CallLine> referring(List<Line> lines) {
    return summed(
        lines,
        line -> {
          CallLine item = item(line);
          return item.counter().namesWindow() ? item.at(time) : item;
        });
  }

  public List<CallLine> stockLines(String method, List<Line> lines) {
    List<CallLine> items = lines(lines);
    for (CallLine item : items) {
      if (!item.counter().isStock()) {
        throw new IllegalArgumentException(
            method + " takes only counters of a Stock, not " + item.counter());
      }
    }
    return items;
  }

  public List<CallLine> limitLine(String method, Counter counter, BigDecimal amount) {
    if (requireNonNull(counter, "counter").isStock()) {
      throw new IllegalArgumentException(
          method + " takes only a counter of a Limit, not " + counter + "; use restock or recount");
    }
    return lines(List.of(counter.line(amount)));
  }

  /** Returns the line without a window. */
  public CallLine item(Line line) {
    DefinedCounter counter =
        resolver.define(
            (DefinedCounter) requireNonNull(line, "lines must not contain null").counter().item());
    return new CallLine(counter, counter.series(tenant), line.amount(), null, null, lotsOf(line));
  }

  private static Map<String, BigDecimal> lotsOf(Line line) {
    Optional<String> lot = line.counter().lotName();
    return lot.isPresent() ? Map.of(lot.get(), line.amount()) : Map.of();
  }

  /** Returns the counter, or throws if it is a lot. */
  public static Counter whole(String method, Counter counter) {
    if (requireNonNull(counter, "counter").lotName().isPresent()) {
      throw new IllegalArgumentException(
          method + " takes a whole item, but " + counter + " is a lot; pass its item()");
    }
    return counter;
  }

  /** Returns the name of a lot, or throws if the counter is none. */
  @CanIgnoreReturnValue
  public static String lotName(String method, Counter lot) {
    return requireNonNull(lot, "lot")
        .lotName()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    method + " takes a named lot, from Counter.lot, not " + lot));
  }

  private static List<CallLine> summed(List<Line> lines, Function<Line, CallLine> toItem) {
    if (bounded("lines", lines, 1).size() == 1) {
      return List.of(toItem.apply(lines.get(0)));
    }
    return inLockOrder(byCounter(lines, toItem).values());
  }

  private static Map<Counter, CallLine> byCounter(
      List<Line> lines, Function<Line, CallLine> toItem) {
    Map<Counter, CallLine> summed = new HashMap<>();
    for (Line line : lines) {
      CallLine item = toItem.apply(line);
      summed.merge(item.counter(), item, Arguments::sum);
    }
    return summed;
  }

  /** A counter that names the present window has the same row as one that names none. */
  private static List<CallLine> inLockOrder(Collection<CallLine> items) {
    Map<CounterId, CallLine> byId = new TreeMap<>();
    items.forEach(item -> byId.merge(item.id(), item, Arguments::sum));
    return List.copyOf(byId.values());
  }

  private static CallLine sum(CallLine first, CallLine second) {
    BigDecimal sum =
        Amounts.checked(
            "the summed amount of " + first.counter(), first.amount().add(second.amount()));
    if (first.counter().namesWindow() == second.counter().namesWindow()) {
      return first.of(sum).naming(Charge.plus(first.lots(), second.lots()));
    }
    return first.counter().namesWindow()
        ? second.plusNamed(first.amount())
        : first.plusNamed(second.amount());
  }

  public static void checkTtl(Duration ttl) {
    Durations.within("ttl", ttl, MIN_TTL, MAX_TTL);
  }

  public static <T, C extends Collection<T>> C bounded(String field, C values, int min) {
    if (requireNonNull(values, field).size() < min || values.size() > MAX_LINES) {
      throw new IllegalArgumentException(
          "%s must number %s to 5,000, not %s".formatted(field, min, values.size()));
    }
    return values;
  }
}
