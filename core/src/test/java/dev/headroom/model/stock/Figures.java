package dev.headroom.model.stock;

import static dev.headroom.model.stock.Naming.counter;
import static dev.headroom.model.stock.Naming.target;
import static dev.headroom.model.stock.Warehouse.ITEMS;
import static java.util.Comparator.comparing;

import dev.headroom.Claim;
import dev.headroom.Headroom;
import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.RequestRecord;
import dev.headroom.RequestState;
import dev.headroom.StockLevel;
import dev.headroom.Units;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * Each figure as a line of text, once from the model and once from Headroom's public reads. A
 * method that takes the {@link Warehouse} or a {@link Shelf} gives what is expected of its twin.
 */
record Figures(Naming naming) {
  private static final String LEVEL = "%s: on hand %s, held %s, available %s";
  private static final String BALANCE = ", limit %s, used %s, floor %s";
  private static final String AMOUNT = "%s has of %s: %s, held %s";
  private static final String CLAIM = AMOUNT + ", lots %s, owed %s";
  private static final String MOVEMENT = "%s: used %+d, limit %+d, lots %s, owed %+d, available %s";
  private static final List<Target> TARGETS =
      ITEMS.stream()
          .flatMap(
              item ->
                  Stream.concat(Stream.of(""), Story.LOT_NAMES.stream())
                      .map(lot -> new Target(item, lot)))
          .toList();

  List<String> stock(Warehouse model) {
    List<String> lines = new ArrayList<>();
    TARGETS.forEach(target -> lines.add(level(target, model.shelf(target.item()))));
    for (String item : ITEMS) {
      Shelf shelf = model.shelf(item);
      List<String> lots =
          shelf.lots().stream()
              .filter(lot -> !lot.equals(Label.PLAIN) && shelf.free(lot.id()) > 0)
              .map(lot -> lot(shelf.free(lot.id()), lot, shelf.paused.contains(lot.id())))
              .toList();
      lines.add("free in " + item + ": " + lots);
    }
    return lines;
  }

  List<String> stock(Headroom headroom) {
    List<String> lines = new ArrayList<>();
    headroom
        .levels(TARGETS.stream().map(Naming::counter).toList())
        .values()
        .forEach(level -> lines.add(level(level)));
    for (String item : ITEMS) {
      List<String> lots =
          headroom.lots(counter(Target.whole(item))).stream()
              .map(lot -> lot(lot.left(), naming.label(lot.name(), lot.expiresAt()), lot.paused()))
              .toList();
      lines.add("free in " + item + ": " + lots);
    }
    return lines;
  }

  static String level(Target target, Shelf shelf) {
    String lot = target.lot();
    return LEVEL.formatted(target, shelf.onHand(lot), shelf.held(lot), shelf.available(lot))
        + (target.isLot() ? "" : BALANCE.formatted(shelf.limit(), shelf.used(), shelf.floor));
  }

  static String level(StockLevel level) {
    Target target = target(level.counter());
    return LEVEL.formatted(target, level.onHand(), level.held(), level.balance().available())
        + (target.isLot()
            ? ""
            : BALANCE.formatted(level.balance().limit(), level.balance().used(), level.floor()));
  }

  /** Who has what: by request, by named lot, and among an item's open holds. */
  List<String> claims(Warehouse model) {
    List<String> lines = new ArrayList<>();
    for (Order order : model.sales.orders) {
      boolean open = order.state == RequestState.HELD;
      lines.add(order + " is " + order.state + (open ? " until " + order.deadline : ""));
    }
    for (Target target : TARGETS) {
      Shelf shelf = model.shelf(target.item());
      for (Order order : model.sales.orders) {
        int amount = shelf.count(target.lot(), order::has);
        int held = shelf.count(target.lot(), order.held::equals);
        List<String> lots =
            describe(
                shelf,
                id -> target.isLot() && !id.equals(target.lot()) ? 0 : shelf.count(id, order::has));
        int owed = target.isLot() ? 0 : shelf.owed(order::has);
        if (amount > 0 && !order.reassigned.contains(target.item())) {
          lines.add(CLAIM.formatted(order, target, amount, held, lots, owed));
        } else if (amount > 0 && !target.isLot()) {
          lines.add(AMOUNT.formatted(order, target, amount, held));
        }
        if (held > 0 && !target.isLot()) {
          lines.add(order + " holds " + held + " of " + target);
        }
      }
    }
    return lines.stream().sorted().toList();
  }

  /** Leaves out the lots of a sale and item for which {@code reassigned} holds. */
  List<String> claims(
      Headroom headroom, List<String> orders, BiPredicate<String, String> reassigned) {
    List<String> lines = new ArrayList<>();
    List<Claim> claims = new ArrayList<>();
    for (String order : orders) {
      RequestRecord record = headroom.request(order).orElseThrow();
      boolean open = record.state() == RequestState.HELD;
      int deadline = record.expiresAt().map(naming::minute).orElse(Label.NEVER);
      lines.add(order + " is " + record.state() + (open ? " until " + deadline : ""));
      claims.addAll(record.claims());
    }
    for (Target target : TARGETS) {
      if (target.isLot()) {
        headroom.claims(counter(target), "", 100).forEach(claims::add);
      } else {
        headroom
            .openHolds(counter(target), "", 100)
            .forEach(
                hold -> lines.add(hold.requestId() + " holds " + hold.amount() + " of " + target));
      }
    }
    for (Claim claim : claims) {
      Target target = target(claim.counter());
      if (!reassigned.test(claim.requestId(), target.item())) {
        lines.add(describe(claim));
      } else if (!target.isLot()) {
        lines.add(AMOUNT.formatted(claim.requestId(), target, claim.amount(), claim.held()));
      }
    }
    return lines.stream().sorted().toList();
  }

  static List<String> movements(Map<String, Shelf> before, Warehouse model, boolean byLot) {
    List<String> lines = new ArrayList<>();
    before.forEach(
        (item, was) -> {
          Shelf is = model.shelf(item);
          int used = is.used() - was.used();
          int limit = is.limit() - was.limit();
          List<String> lots = byLot ? describe(is, id -> is.moved.getOrDefault(id, 0)) : List.of();
          int owed = is.moved.getOrDefault("", 0);
          if (used != 0 || limit != 0 || !lots.isEmpty() || owed != 0) {
            lines.add(MOVEMENT.formatted(item, used, limit, lots, owed, is.available("")));
          }
        });
    return lines;
  }

  List<String> movements(Outcome.Applied applied, boolean byLot) {
    if (applied.replayed()) {
      return List.of();
    }
    List<String> lines = new ArrayList<>();
    for (Movement movement :
        applied.movements().stream().sorted(comparing(each -> each.counter().name())).toList()) {
      int used = movement.usedChange().intValueExact();
      int limit = movement.limitChange().intValueExact();
      List<String> lots = byLot ? naming.describe(movement.lots()) : List.of();
      int owed = movement.owed().intValueExact();
      if (used != 0 || limit != 0 || !lots.isEmpty() || owed != 0) {
        Target item = target(movement.counter());
        lines.add(
            MOVEMENT.formatted(item, used, limit, lots, owed, movement.balance().available()));
      }
    }
    return lines;
  }

  /** Returns a different line for each unit of the claim's lots. */
  List<String> eachUnit(Claim claim) {
    List<String> lines = new ArrayList<>();
    for (Units units : claim.lots()) {
      Label lot = naming.label(units.lotName(), units.expiresAt().orElse(Instant.MAX));
      for (int i = 0; i < units.amount().intValueExact(); i++) {
        lines.add("%s has unit %d of %s %s".formatted(claim.requestId(), i, claim.counter(), lot));
      }
    }
    return lines;
  }

  private String describe(Claim claim) {
    return CLAIM.formatted(
        claim.requestId(),
        target(claim.counter()),
        claim.amount(),
        claim.held(),
        naming.describe(claim.lots()),
        claim.owed());
  }

  private static List<String> describe(Shelf shelf, ToIntFunction<String> unitsOfLot) {
    return shelf.lots().stream()
        .filter(lot -> !lot.equals(Label.PLAIN) && unitsOfLot.applyAsInt(lot.id()) != 0)
        .map(lot -> unitsOfLot.applyAsInt(lot.id()) + " " + lot)
        .sorted()
        .toList();
  }

  private static String lot(Number left, Label label, boolean paused) {
    return left + " " + label + (paused ? " paused" : "");
  }
}
