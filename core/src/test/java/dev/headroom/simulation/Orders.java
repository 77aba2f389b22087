package dev.headroom.simulation;

import dev.headroom.Outcome;
import dev.headroom.internal.plan.Attachment;
import dev.headroom.internal.plan.Command;
import dev.headroom.simulation.History.Exchange;
import dev.headroom.simulation.History.Told;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/**
 * Callers' writers: what each call's row does, and whether the committed rows match the verdicts.
 */
final class Orders {
  enum Kind {
    PLAIN,
    STORES_OUTCOME,
    BAD,
    /** Needs more time than a batch in line has. */
    SLOW
  }

  /** What one call passes to its writer. A call that is sent again has a new one. */
  record Order(int number, Kind kind) {}

  /** The outcome is null unless the writer has read it. */
  record Row(Order order, boolean applied, Outcome outcome) {}

  /** An order, and what its caller was told. */
  record Placed(Order order, Exchange exchange) {}

  private static final Duration SLOW = Duration.ofMillis(400);
  private static final List<StoreWriter<Order>> WRITERS =
      List.of(new StoreWriter<>() {}, new StoreWriter<>() {});

  private Orders() {}

  /** Gives the command a writer. */
  static Order attach(Command command, int number, RandomGenerator dice) {
    int roll = dice.nextInt(40);
    Order order =
        new Order(
            number,
            roll < 2
                ? Kind.BAD
                : roll < 3 ? Kind.SLOW : roll < 10 ? Kind.STORES_OUTCOME : Kind.PLAIN);
    command.attach(new Attachment(WRITERS.get(dice.nextInt(WRITERS.size())), order));
    return order;
  }

  /**
   * As a store's {@code runWriters}. A run that fails leaves its earlier rows, unless it is
   * undoable.
   */
  static void write(Map<?, ?> calls, Duration limit, boolean undoable, List<Row> rows) {
    int before = rows.size();
    for (Object handed :
        calls.values().stream().flatMap(some -> ((List<?>) some).stream()).toList()) {
      StoreWriter.Decided call = (StoreWriter.Decided) handed;
      Order order = (Order) call.value();
      rows.add(
          new Row(
              order, call.isApplied(), order.kind == Kind.STORES_OUTCOME ? call.outcome() : null));
      if (order.kind == Kind.BAD || (order.kind == Kind.SLOW && limit.compareTo(SLOW) < 0)) {
        if (undoable) {
          rows.subList(before, rows.size()).clear();
        }
        StoreException why =
            new StoreException(StoreException.Kind.OTHER, "Simulated " + order, null);
        throw new StoreException(
            order.kind == Kind.BAD ? StoreException.Kind.OTHER : StoreException.Kind.LOCKED,
            "The writer failed",
            why);
      }
    }
  }

  /**
   * A call has its row exactly once if it got a first verdict, and the row is true of that verdict.
   */
  static List<String> violations(List<Placed> placed, List<Row> committed) {
    Map<Order, List<Row>> byOrder = committed.stream().collect(Collectors.groupingBy(Row::order));
    List<String> violations = new ArrayList<>();
    for (Placed each : placed) {
      List<Row> rows = byOrder.getOrDefault(each.order, List.of());
      Outcome outcome = each.exchange.outcome();
      boolean right;
      if (each.exchange.isFirstVerdict()) {
        Outcome stored = each.order.kind == Kind.STORES_OUTCOME ? outcome : null;
        right =
            each.order.kind != Kind.BAD
                && rows.equals(List.of(new Row(each.order, outcome.isApplied(), stored)));
      } else {
        right =
            rows.size()
                <= (each.exchange.told() == Told.UNKNOWN && each.order.kind != Kind.BAD ? 1 : 0);
      }
      if (!right) {
        violations.add("a writer's rows differ from the verdict: " + each + " has " + rows);
      }
    }
    return violations;
  }
}
