package dev.headroom.model.stock;

import static dev.headroom.Reason.EXCEEDS_ORIGINAL;
import static dev.headroom.Reason.INSUFFICIENT;
import static dev.headroom.Reason.PAUSED;
import static dev.headroom.RequestState.APPLIED;
import static dev.headroom.RequestState.CANCELLED;
import static dev.headroom.RequestState.CONFIRMED;
import static dev.headroom.RequestState.EXPIRED;
import static dev.headroom.RequestState.HELD;
import static dev.headroom.RequestState.RELEASED;
import static dev.headroom.model.stock.Refusal.refuseIf;
import static dev.headroom.model.stock.Warehouse.ITEMS;
import static dev.headroom.model.stock.Warehouse.linesOf;
import static dev.headroom.model.stock.Warehouse.lotsFirst;

import dev.headroom.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/** The model's sales and holds. An order changes only once nothing can refuse the call. */
final class Sales {
  final List<Order> orders = new ArrayList<>();
  private final Warehouse warehouse;

  /** Takes units for a new order, and puts them in the given place. */
  interface Taking extends BiConsumer<Order, Place> {}

  /** A draw of {@code least} to {@code units}. */
  record Split(List<Target> sources, int units, int least, boolean whole) {}

  Sales(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  void sell(String id, Taking taking) {
    Order order = new Order(id, orders.size());
    taking.accept(order, order.sold);
    order.state = APPLIED;
    orders.add(order);
  }

  void reserve(String id, int deadline, Taking taking) {
    Order order = new Order(id, orders.size());
    taking.accept(order, order.held);
    order.state = HELD;
    order.deadline = deadline;
    order.reservedAt = warehouse.now();
    orders.add(order);
  }

  Taking lines(List<Amount> lines) {
    return (order, place) -> {
      requireRoom(lines);
      force(place, lines);
      note(order, lines);
    };
  }

  Taking anyway(List<Amount> lines) {
    return (order, place) -> {
      warehouse.requireKnown(lines);
      force(place, lines);
    };
  }

  /** Rule 9. */
  Taking draw(Split draw, boolean anyway) {
    List<ToIntFunction<Target>> rounds =
        List.of(
            source -> shelf(source).there(source.lot()),
            source -> shelf(source).available(source.lot()));
    return (order, place) -> {
      int taken = 0;
      for (ToIntFunction<Target> round : rounds) {
        for (Target source : draw.sources()) {
          int units = Math.min(draw.units() - taken, round.applyAsInt(source));
          if (units > 0 && (!draw.whole() || units == draw.units())) {
            lines(List.of(new Amount(source, units))).accept(order, place);
            taken += units;
          }
        }
      }
      if (taken < draw.least()) {
        Predicate<Target> paused = source -> shelf(source).isPaused(source.lot());
        refuseIf(!anyway, draw.sources().stream().allMatch(paused) ? PAUSED : INSUFFICIENT);
        List<Target> known =
            draw.sources().stream().filter(source -> shelf(source).knows(source.lot())).toList();
        List<Target> open = known.stream().filter(paused.negate()).toList();
        List<Target> candidates = open.isEmpty() ? known : open;
        Target last = candidates.get(candidates.size() - 1);
        force(place, List.of(new Amount(last, draw.least() - taken)));
      }
    };
  }

  void increase(Order order, List<Amount> lines) {
    requireOpen(order);
    lines(lines).accept(order, order.held);
  }

  void adjust(Order order, List<Amount> lines) {
    requireOpen(order);
    warehouse.requireKnown(lines);
    List<Amount> missing = new ArrayList<>();
    for (String item : ITEMS) {
      missing.addAll(Effects.trim(shelf(item).copy(), order.held, linesOf(item, lines)));
    }
    requireNotPaused(missing);
    for (Amount line : missing) {
      boolean tooFew = line.units() > shelf(line.item()).free(line.lot());
      refuseIf(line.target().isLot() && tooFew, INSUFFICIENT);
    }
    for (Amount held : all(order.held)) {
      int increase = total(held.item(), lines) - held.units();
      refuseIf(increase > 0 && increase > shelf(held.item()).room(), INSUFFICIENT);
    }
    warehouse.change(lines, own -> Effects.resize(order.held, own));
    order.items.clear();
    order.named.clear();
    note(order, lines);
    closeIfShipped(order);
  }

  void capture(Order order, List<Amount> lines) {
    requireOpen(order);
    keep(order, lines);
    order.captured |= lines.stream().anyMatch(line -> line.units() > 0);
    lines.forEach(
        line -> order.named.computeIfPresent(line.target(), (lot, n) -> n - line.units()));
    closeIfShipped(order);
  }

  void extend(Order order, int deadline) {
    requireOpen(order);
    order.deadline = Math.max(order.deadline, deadline);
  }

  void confirm(Order order) {
    confirm(order, all(order.held));
  }

  void confirm(Order order, List<Amount> lines) {
    requireOpen(order);
    keep(order, lines);
    giveBackAll(order.held);
    order.state = CONFIRMED;
  }

  void confirmOrRetake(Order order) {
    allocate(order);
    confirm(order);
  }

  void allocate(Order order) {
    if (order.state == EXPIRED) {
      requireRoom(
          ITEMS.stream()
              .flatMap(item -> shelf(item).expiredHolds.get(order.held).stream())
              .toList());
      ITEMS.forEach(item -> warehouse.change(item, Effects.retake(order.held)));
    }
    order.state = HELD;
    order.deadline = Label.NEVER;
  }

  void settle(Order order, List<Amount> lines) {
    warehouse.requireKnown(lines);
    warehouse.change(lines, own -> Effects.resize(order.held, own));
    keep(order, all(order.held));
    order.state = CONFIRMED;
  }

  void release(Order order) {
    giveBackAll(order.held);
    order.state = RELEASED;
  }

  void refund(Order order, List<Amount> lines) {
    // The record decides which lots can be refunded by name.
    requireHas(
        order.sold,
        lines.stream()
            .map(
                line ->
                    order.reassigned.contains(line.item())
                        ? new Amount(Target.whole(line.item()), line.units())
                        : line)
            .toList());
    warehouse.change(lines, own -> Effects.giveBack(order.sold, own));
  }

  void cancel(Order order) {
    release(order);
    giveBackAll(order.sold);
    order.state = CANCELLED;
  }

  void expire() {
    for (Order order : orders) {
      if (order.state == HELD && order.deadline <= warehouse.now()) {
        List<Amount> named = new ArrayList<>();
        order.named.forEach((lot, units) -> named.add(new Amount(lot, units)));
        for (String item : ITEMS) {
          warehouse.change(item, Effects.expire(order.held, item, linesOf(item, named)));
        }
        order.state = EXPIRED;
      }
    }
  }

  /**
   * Of holds of one instant, the rules do not say how new one is that gets an item only by a later
   * step.
   */
  boolean isUndecided(Order hold, List<Amount> added) {
    return added.stream().anyMatch(line -> !hold.items.contains(line.item()))
        && orders.stream().filter(other -> other.reservedAt == hold.reservedAt).count() > 1;
  }

  /** Returns how many of each item the place has or is owed. */
  List<Amount> all(Place place) {
    return ITEMS.stream()
        .map(item -> new Amount(Target.whole(item), shelf(item).count("", place::equals)))
        .toList();
  }

  private void requireRoom(List<Amount> lines) {
    warehouse.requireKnown(lines);
    requireNotPaused(lines);
    for (String item : ITEMS) {
      Shelf scratch = shelf(item).copy();
      for (Amount line : lotsFirst(linesOf(item, lines))) {
        refuseIf(line.units() > scratch.available(line.lot()), INSUFFICIENT);
        Effects.claim(Place.GONE, List.of(line)).accept(scratch);
      }
    }
  }

  private void requireHas(Place place, List<Amount> lines) {
    for (Amount line : lines) {
      Shelf shelf = shelf(line.item());
      refuseIf(line.units() > shelf.count(line.lot(), place::equals), EXCEEDS_ORIGINAL);
      refuseIf(total(line.item(), lines) > shelf.count("", place::equals), EXCEEDS_ORIGINAL);
    }
  }

  private void force(Place place, List<Amount> lines) {
    warehouse.change(lines, own -> Effects.claim(place, own));
  }

  private void keep(Order order, List<Amount> lines) {
    requireHas(order.held, lines);
    warehouse.change(lines, own -> Effects.shift(order.held, order.sold, own));
  }

  private void giveBackAll(Place place) {
    ITEMS.forEach(item -> warehouse.change(item, Effects.giveBackAll(place)));
  }

  private static void note(Order order, List<Amount> lines) {
    for (Amount line : lines) {
      order.items.add(line.item());
      if (line.target().isLot()) {
        order.named.merge(line.target(), line.units(), Integer::sum);
      }
    }
  }

  private void closeIfShipped(Order order) {
    if (order.isAllocation() && !hasAny(order.held) && order.captured) {
      order.state = CONFIRMED;
    }
  }

  boolean hasAny(Place place) {
    return all(place).stream().anyMatch(line -> line.units() > 0);
  }

  private void requireNotPaused(List<Amount> lines) {
    for (Amount line : lines) {
      refuseIf(line.units() > 0 && shelf(line.item()).isPaused(line.lot()), PAUSED);
    }
  }

  private static void requireOpen(Order order) {
    refuseIf(order.state == EXPIRED, Reason.EXPIRED);
  }

  private static int total(String item, List<Amount> lines) {
    return linesOf(item, lines).stream().mapToInt(Amount::units).sum();
  }

  private Shelf shelf(Target target) {
    return shelf(target.item());
  }

  private Shelf shelf(String item) {
    return warehouse.shelf(item);
  }
}
