package dev.headroom.model.stock;

import static dev.headroom.RequestState.CANCELLED;
import static dev.headroom.RequestState.EXPIRED;
import static dev.headroom.RequestState.HELD;
import static dev.headroom.model.stock.Naming.counter;
import static dev.headroom.model.stock.Naming.lines;
import static dev.headroom.model.stock.Warehouse.HOUR;

import dev.headroom.Demand;
import dev.headroom.Draw;
import dev.headroom.Headroom;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.StockLevel;
import dev.headroom.Transfer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Turns each step into one call of the model and the same call of Headroom. */
final class Clerk {
  private final Trial<?> trial;
  private final Warehouse model;
  private final Sales sales;
  private final List<Count> counts = new ArrayList<>();
  private int steps;
  private Step step;
  private String id;
  private boolean applied;

  private record Count(String name, Books.Sheet sheet, StockLevel level) {}

  Clerk(Trial<?> trial) {
    this.trial = trial;
    this.model = trial.model;
    this.sales = model.sales;
  }

  /** Returns whether the step came to a write that was applied. */
  boolean perform(Step next) {
    step = next;
    // The order of the ids says nothing of their age.
    id = "r%02d".formatted(++steps * 37 % 100);
    applied = false;
    List<Amount> lines = known(step.lines());
    Target target = lines.get(0).target();
    Runnable work =
        switch (step.action()) {
          case PASS -> this::pass;
          case SWEEP -> trial::sweep;
          case RESTOCK -> this::restock;
          case DEDUCT -> () -> deduct(lines, sales.lines(lines), lines(lines));
          case RESERVE -> () -> reserve(lines, sales.lines(lines), lines(lines));
          case CHARGE -> () -> charge(lines, sales.anyway(lines), lines(lines));
          case DEDUCT_DRAW, RESERVE_DRAW, CHARGE_DRAW -> () -> draw(lines);
          case TRANSFER -> () -> transfer(lines);
          case CANCEL_DELIVERY ->
              () -> pick(List.copyOf(model.deliveries.keySet())).ifPresent(this::cancelDelivery);
          case WRITE_OFF -> () -> writeOff(lines);
          case SET_FLOOR -> () -> setFloor(target.item());
          case SET_DEADLINE -> () -> setDeadline(target);
          case PAUSE -> () -> pause(target);
          case RESUME -> () -> resume(target);
          case COUNT -> () -> handIn(begin(target, Optional.empty()));
          case BEGIN_COUNT -> () -> counts.add(begin(target, Optional.empty()));
          case LOOK_BACK -> () -> counts.add(begin(target, Optional.of(earlierMinute())));
          case HAND_IN -> () -> pick(counts).ifPresent(this::handIn);
          case CANCEL -> () -> order(order -> order.state != CANCELLED).ifPresent(this::cancel);
          case REFUND -> () -> order(order -> sales.hasAny(order.sold)).ifPresent(this::refund);
          case RELEASE,
              CONFIRM,
              CONFIRM_PART,
              CONFIRM_OR_RETAKE,
              CAPTURE,
              INCREASE,
              ADJUST,
              EXTEND,
              SETTLE,
              ALLOCATE ->
              () -> order(this::isWorthAStep).ifPresent(hold -> stepOfHold(hold, lines));
        };
    work.run();
    return applied;
  }

  private void pass() {
    trial.pass(HOUR - model.now() % HOUR);
    trial.note("the hour strikes");
  }

  private void restock() {
    Amount first = step.lines().get(0);
    int fresh = step.number() % 3 == 0 ? Label.NEVER : hour(step.number() / 3 + 1);
    int deadline =
        model
            .shelf(first.item())
            .lot(first.lot())
            .filter(lot -> !step.careless())
            .map(Label::deadline)
            .orElse(fresh);
    call(
        "restock %s %s %s".formatted(id, step.lines(), new Label("", deadline)),
        () -> model.restock(id, step.lines(), deadline),
        h ->
            deadline == Label.NEVER
                ? h.restock(id, lines(step.lines()))
                : h.restock(id, lines(step.lines()), trial.naming.instant(deadline)));
  }

  private void deduct(Object what, Sales.Taking taking, List<? extends Demand> demands) {
    boolean fits = trial.explained(() -> trial.headroom.check(demands).isEmpty());
    call("deduct " + id + " " + what, () -> sales.sell(id, taking), h -> h.deduct(id, demands));
    trial.same(List.of("check: " + applied), List.of("check: " + fits));
  }

  private void charge(Object what, Sales.Taking taking, List<? extends Demand> demands) {
    call("charge " + id + " " + what, () -> sales.sell(id, taking), h -> h.charge(id, demands));
  }

  private void reserve(Object what, Sales.Taking taking, List<? extends Demand> demands) {
    int deadline = hour(step.number() % 5 + 1);
    call(
        "reserve %s %s until %d".formatted(id, what, deadline),
        () -> sales.reserve(id, deadline, taking),
        h -> h.reserve(id, until(deadline), demands));
  }

  private void draw(List<Amount> lines) {
    Target other = Target.whole(Warehouse.other(lines.get(0).item()));
    List<Target> sources =
        Stream.concat(lines.stream().map(Amount::target), Stream.of(other)).distinct().toList();
    int units = lines.stream().mapToInt(Amount::units).sum() + step.number() / 4;
    boolean whole = step.pick() % 4 == 1;
    int least = step.pick() % 4 == 2 ? 1 : units;
    Draw plain = Draw.of(units).from(sources.stream().map(Naming::counter).toList());
    List<Draw> draw = List.of(whole ? plain.whole() : plain.atLeast(least));
    Sales.Split split = new Sales.Split(sources, units, least, whole);
    switch (step.action()) {
      case DEDUCT_DRAW -> deduct(split, sales.draw(split, false), draw);
      case RESERVE_DRAW -> reserve(split, sales.draw(split, false), draw);
      default -> charge(split, sales.draw(split, true), draw);
    }
  }

  private void transfer(List<Amount> any) {
    List<Amount> lines =
        any.stream().filter(line -> line.item().equals(any.get(0).item())).toList();
    List<Transfer> moves =
        lines(lines).stream()
            .map(
                from ->
                    new Transfer(
                        from, counter(Target.whole(Warehouse.other(from.counter().name())))))
            .toList();
    call(
        "transfer " + id + " " + lines,
        () -> model.transfer(id, lines),
        h -> h.transfer(id, moves));
  }

  private void cancelDelivery(String delivery) {
    call("cancel " + delivery, () -> model.cancelDelivery(delivery), h -> h.cancel(delivery));
  }

  private void writeOff(List<Amount> lines) {
    call("writeOff " + lines, () -> model.writeOff(lines), h -> h.writeOff(id, lines(lines)));
  }

  private void setFloor(String item) {
    int floor = step.number() < 4 ? step.number() : 2 - step.number();
    call(
        "setFloor " + item + " " + floor,
        () -> model.setFloor(item, floor),
        h -> h.setFloor(id, counter(Target.whole(item)), floor));
  }

  private void setDeadline(Target target) {
    Target lot = target.isLot() ? target : new Target(target.item(), "A");
    int deadline = hour(step.number() % 6);
    call(
        "setDeadline " + lot + " " + deadline,
        () -> model.setDeadline(lot, deadline),
        h -> h.setDeadline(id, counter(lot), trial.naming.instant(deadline)));
  }

  private void pause(Target target) {
    call("pause " + target, () -> model.setPaused(target, true), h -> h.pause(id, counter(target)));
  }

  private void resume(Target any) {
    Target target =
        pick(List.copyOf(model.shelf(any.item()).paused))
            .filter(lot -> !model.shelf(any.item()).paused.contains(any.lot()))
            .map(lot -> new Target(any.item(), lot))
            .orElse(any);
    call(
        "resume " + target,
        () -> model.setPaused(target, false),
        h -> h.resume(id, counter(target)));
  }

  private Count begin(Target target, Optional<Integer> asOf) {
    trial.note("level " + id + " of " + target + asOf.map(minute -> " as of " + minute).orElse(""));
    int minute = asOf.orElse(model.now());
    StockLevel level =
        trial.explained(
            () ->
                asOf.isEmpty()
                    ? trial.headroom.level(counter(target))
                    : trial.headroom.level(counter(target), trial.naming.instant(minute)));
    Books books = model.books(target.item());
    trial.same(List.of(Figures.level(target, books.at(minute))), List.of(Figures.level(level)));
    return new Count(id, books.begin(target, minute), level);
  }

  private void handIn(Count count) {
    String item = count.sheet().target().item();
    if (model.books(item).isUndecided(count.sheet())) {
      return;
    }
    int error = step.number() < 4 ? step.number() : 3 - step.number();
    int found = count.level().onHand().intValueExact() + error;
    int counted = count.sheet().target().isLot() ? Math.max(0, found) : found;
    if (!step.careless()) {
      counts.remove(count);
    }
    Outcome outcome =
        trial.send(
            step,
            "recount level " + count.name() + " as " + counted,
            h -> h.recount(id, count.level().counted(counted)));
    boolean isStale = outcome instanceof Outcome.Rejected no && no.reason() == Reason.STALE_LEVEL;
    if (!isStale || !model.books(item).hasALotExpiredSince(count.sheet(), model.shelf(item))) {
      applied = trial.compare(step, () -> model.count(count.sheet(), counted), outcome);
    }
  }

  private void cancel(Order order) {
    call("cancel " + order, () -> sales.cancel(order), h -> h.cancel(order.id));
  }

  private void refund(Order order) {
    List<Amount> part = order.reassigned.isEmpty() ? partOf(order.sold) : partOfRecord(order);
    call(
        "refund " + order + " " + part,
        () -> sales.refund(order, part),
        h -> h.refund(id, order.id, lines(part)));
  }

  private boolean isWorthAStep(Order order) {
    boolean takesAgain =
        List.of(Action.ALLOCATE, Action.CONFIRM_OR_RETAKE, Action.SETTLE).contains(step.action());
    return order.state == HELD || (order.state == EXPIRED && (takesAgain || step.careless()));
  }

  private void stepOfHold(Order hold, List<Amount> lines) {
    boolean adds = step.action() == Action.INCREASE || step.action() == Action.ADJUST;
    if (adds && sales.isUndecided(hold, lines)) {
      return;
    }
    String of = hold.id;
    String text = step.action() + " " + of + " ";
    List<Amount> part = partOf(hold.held);
    switch (step.action()) {
      case RELEASE -> call(text, () -> sales.release(hold), h -> h.release(of));
      case CONFIRM -> call(text, () -> sales.confirm(hold), h -> h.confirm(of));
      case ALLOCATE -> call(text, () -> sales.allocate(hold), h -> h.allocate(of));
      case CONFIRM_OR_RETAKE ->
          call(text, () -> sales.confirmOrRetake(hold), h -> h.confirmOrRetake(of));
      case CAPTURE ->
          call(text + part, () -> sales.capture(hold, part), h -> h.capture(id, of, lines(part)));
      case INCREASE ->
          call(
              text + lines,
              () -> sales.increase(hold, lines),
              h -> h.increase(id, of, lines(lines)));
      case ADJUST ->
          call(text + lines, () -> sales.adjust(hold, lines), h -> h.adjust(id, of, lines(lines)));
      case EXTEND -> {
        int deadline = hour(step.number() % 5 + 1);
        call(
            text + deadline,
            () -> sales.extend(hold, deadline),
            h -> h.extend(of, until(deadline)));
      }
      case CONFIRM_PART -> {
        List<Amount> kept = forEachItem(hold, part);
        call(text + kept, () -> sales.confirm(hold, kept), h -> h.confirm(of, lines(kept)));
      }
      case SETTLE -> {
        List<Amount> spent = forEachItem(hold, lines);
        call(text + spent, () -> sales.settle(hold, spent), h -> h.settle(of, lines(spent)));
      }
      default -> throw new IllegalArgumentException(text);
    }
  }

  /** Returns the step's lines, cut down to what lies in the place. */
  private List<Amount> partOf(Place place) {
    List<Amount> part = new ArrayList<>();
    for (Amount line : step.lines()) {
      int has = model.shelf(line.item()).count(line.lot(), place::equals);
      if (has > 0 || step.careless()) {
        part.add(step.careless() ? line : new Amount(line.target(), Math.min(has, line.units())));
      }
    }
    return part.isEmpty()
        ? sales.all(place).stream()
            .map(
                all -> new Amount(all.target(), Math.min(all.units(), step.lines().get(0).units())))
            .filter(line -> line.units() > 0 || !sales.hasAny(place))
            .toList()
        : part;
  }

  /** Names a lot only as far as the sale's record has it, which the model does not know. */
  private List<Amount> partOfRecord(Order order) {
    Amount line = step.lines().get(0);
    if (!line.target().isLot() || !model.shelf(line.item()).knows(line.lot())) {
      return List.of(new Amount(Target.whole(line.item()), line.units()));
    }
    int sold =
        trial.headroom.claims(counter(line.target()), "", 100).stream()
            .filter(claim -> claim.requestId().equals(order.id))
            .mapToInt(claim -> claim.amount().subtract(claim.held()).intValueExact())
            .sum();
    return List.of(
        sold == 0
            ? new Amount(Target.whole(line.item()), 1)
            : new Amount(line.target(), Math.min(sold, line.units())));
  }

  /** A settle and a partial confirm must list exactly the hold's items. */
  private static List<Amount> forEachItem(Order hold, List<Amount> lines) {
    List<Amount> exact = new ArrayList<>();
    for (String item : hold.items) {
      List<Amount> own = lines.stream().filter(line -> line.item().equals(item)).toList();
      exact.addAll(own.isEmpty() ? List.of(new Amount(Target.whole(item), 0)) : own);
    }
    return exact;
  }

  /** Puts the whole item in the place of a lot that it never had. */
  private List<Amount> known(List<Amount> lines) {
    List<Amount> known = new ArrayList<>();
    for (Amount line : lines) {
      boolean keep = step.careless() || model.shelf(line.item()).knows(line.lot());
      Target target = keep ? line.target() : Target.whole(line.item());
      if (known.stream().noneMatch(other -> other.target().equals(target))) {
        known.add(new Amount(target, line.units()));
      }
    }
    return known;
  }

  private Optional<Order> order(Predicate<Order> suitable) {
    return pick(sales.orders.stream().filter(suitable).toList());
  }

  private <T> Optional<T> pick(List<T> oldestFirst) {
    int size = oldestFirst.size();
    return size == 0
        ? Optional.empty()
        : Optional.of(oldestFirst.get(size - 1 - step.pick() % size));
  }

  private int earlierMinute() {
    int hoursBack = step.number() / 8;
    return Math.max(0, hoursBack == 0 ? model.now() - step.pick() : hour(-hoursBack) + step.pick());
  }

  private int hour(int fromThisOne) {
    return (model.now() / HOUR + fromThisOne) * HOUR;
  }

  private Duration until(int deadline) {
    return Duration.ofMinutes(deadline - model.now());
  }

  private void call(String text, Runnable expected, Function<Headroom, Outcome> actual) {
    applied = trial.call(step, text, expected, actual);
  }
}
