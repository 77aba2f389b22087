package dev.headroom.model.stock;

import static dev.headroom.model.stock.Naming.counter;
import static dev.headroom.model.stock.Naming.lines;
import static dev.headroom.model.stock.Naming.target;
import static dev.headroom.model.stock.Warehouse.HOUR;

import dev.headroom.Counter;
import dev.headroom.Draw;
import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.Outcome;
import dev.headroom.StoreHeadroom;
import dev.headroom.Transfer;
import dev.headroom.contract.MemoryFixture;
import dev.headroom.contract.MutableClock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;

/** Headroom in memory, which performs steps without the model, to be compared with another. */
final class Twin implements AutoCloseable {
  /** The steps that it knows. */
  static final List<Action> ACTIONS =
      List.of(
          Action.PASS,
          Action.RESTOCK,
          Action.DEDUCT,
          Action.RESERVE,
          Action.CHARGE,
          Action.DEDUCT_DRAW,
          Action.SET_FLOOR,
          Action.RELEASE,
          Action.CANCEL,
          Action.REFUND,
          Action.CONFIRM,
          Action.CAPTURE,
          Action.INCREASE,
          Action.ADJUST,
          Action.ALLOCATE,
          Action.TRANSFER,
          Action.CANCEL_DELIVERY,
          Action.WRITE_OFF,
          Action.SET_DEADLINE,
          Action.PAUSE,
          Action.RESUME);

  static final int LAST_HOUR = 8;

  private final Naming naming = new Naming(StockProperties.START);
  private final Figures figures = new Figures(naming);
  private final MutableClock clock = new MutableClock(naming.start());
  private final List<String> holds = new ArrayList<>();
  private final List<String> deliveries = new ArrayList<>();
  private int calls;

  final StoreHeadroom headroom =
      new MemoryFixture().start(settings -> settings.clock(clock).sweeper(false));

  /** The ids of its sales and holds. */
  final List<String> orders = new ArrayList<>();

  final TreeSet<Integer> lotDeadlines = new TreeSet<>();
  final List<String> transcript = new ArrayList<>();
  int now;

  /** Returns the outcome, unless the step came to no call. */
  Optional<Outcome> perform(Step step) {
    String id = "r" + ++calls;
    List<Line> lines = lines(step.lines());
    Line first = lines.get(0);
    Counter other = counter(Target.whole(Warehouse.other(first.counter().name())));
    Counter item = counter(Target.whole(first.counter().name()));
    List<Amount> few = List.of(new Amount(target(first.counter()), 1 + step.number() % 2));
    passUntil(now + 1);
    int holdFor = (1 + step.number()) * HOUR - now % HOUR;
    int floor = step.number() < 2 ? step.number() : -step.number();
    int deadline = step.number() % 4 == 0 ? Label.NEVER : (step.number() % 4 + 3) * HOUR;
    String text = id + " " + step.lines();
    return switch (step.action()) {
      case PASS -> {
        // Few hours pass, so that most lots outlast the count.
        passUntil(step.number() < 4 ? (now / HOUR + 1) * HOUR : now);
        yield Optional.empty();
      }
      case RESTOCK -> {
        lotDeadlines.add(deadline);
        yield call(
            "restock " + text + new Label("", deadline),
            h ->
                deadline == Label.NEVER
                    ? h.restock(id, lines)
                    : h.restock(id, lines, naming.instant(deadline)),
            List.of(deliveries));
      }
      case TRANSFER ->
          call(
              "transfer " + id + " " + step.lines().get(0),
              h -> h.transfer(id, List.of(new Transfer(first, other))),
              List.of(deliveries));
      case DEDUCT -> call("deduct " + text, h -> h.deduct(id, lines), List.of(orders));
      case CHARGE -> call("charge " + text, h -> h.charge(id, lines), List.of(orders));
      case DEDUCT_DRAW ->
          call(
              "draw " + id + " " + step.lines().get(0) + " or the other",
              h -> h.deduct(id, Draw.of(first.amount()).from(first.counter(), other)),
              List.of(orders));
      case RESERVE ->
          call(
              "reserve " + text + " until " + (now + holdFor),
              h -> h.reserve(id, Duration.ofMinutes(holdFor), lines),
              List.of(orders, holds));
      case SET_FLOOR ->
          call("setFloor " + item.name() + " " + floor, h -> h.setFloor(id, item, floor));
      case WRITE_OFF -> call("writeOff " + text, h -> h.writeOff(id, lines));
      case PAUSE -> call("pause " + target(first.counter()), h -> h.pause(id, first.counter()));
      case RESUME -> call("resume " + target(first.counter()), h -> h.resume(id, first.counter()));
      case SET_DEADLINE -> {
        int minute = Math.max(now, step.number() % LAST_HOUR * HOUR);
        Instant at = naming.instant(minute);
        lotDeadlines.add(minute);
        yield call(
            "setDeadline A of " + item.name() + " " + minute,
            h -> h.setDeadline(id, item.lot("A"), at));
      }
      case CANCEL_DELIVERY -> about(deliveries, step, "", headroom::cancel);
      case CANCEL -> about(orders, step, "", headroom::cancel);
      case REFUND -> about(orders, step, few, of -> headroom.refund(id, of, lines(few)));
      case RELEASE -> about(holds, step, "", headroom::release);
      case CONFIRM -> about(holds, step, "", headroom::confirm);
      case ALLOCATE -> about(holds, step, "", headroom::allocate);
      case CAPTURE -> about(holds, step, few, of -> headroom.capture(id, of, lines(few)));
      case INCREASE -> about(holds, step, few, of -> headroom.increase(id, of, lines(few)));
      case ADJUST -> about(holds, step, step.lines(), of -> headroom.adjust(id, of, lines));
      default -> throw new IllegalArgumentException(step.action().name());
    };
  }

  Optional<Outcome> call(String text, Function<Headroom, Outcome> call) {
    return call(text, call, List.of());
  }

  private Optional<Outcome> call(
      String text, Function<Headroom, Outcome> call, List<List<String>> listsForItsId) {
    Outcome outcome = call.apply(headroom);
    String verdict = outcome instanceof Outcome.Rejected no ? " -> " + no.reason() : "";
    transcript.add("%4d  %s%s".formatted(now, text, verdict));
    if (outcome.isApplied()) {
      listsForItsId.forEach(ids -> ids.add("r" + calls));
    }
    return Optional.of(outcome);
  }

  private Optional<Outcome> about(
      List<String> ids, Step step, Object lines, Function<String, Outcome> call) {
    if (ids.isEmpty()) {
      return Optional.empty();
    }
    String id = ids.get(ids.size() - 1 - step.pick() % ids.size());
    return call(step.action() + " " + id + " " + lines, h -> call.apply(id));
  }

  void passUntil(int minute) {
    now = Math.max(now, minute);
    clock.set(naming.instant(now));
  }

  List<String> stock() {
    return figures.stock(headroom);
  }

  /** Returns each unit of a named or dated lot that a sale without a hold has on its record. */
  List<String> soldUnits() {
    List<String> sold = new ArrayList<>();
    orders.stream()
        .filter(id -> !holds.contains(id))
        .flatMap(id -> headroom.request(id).orElseThrow().claims().stream())
        .forEach(claim -> sold.addAll(figures.eachUnit(claim)));
    return sold;
  }

  @Override
  public void close() {
    headroom.close();
  }
}
