package dev.headroom.model.stock;

import static dev.headroom.Reason.EXPIRED;
import static dev.headroom.Reason.INSUFFICIENT;
import static dev.headroom.Reason.OTHER_DEADLINE;
import static dev.headroom.Reason.PAUSED;
import static dev.headroom.Reason.UNKNOWN_LOT;
import static dev.headroom.model.stock.Effects.claim;
import static dev.headroom.model.stock.Effects.giveBackAll;
import static dev.headroom.model.stock.Refusal.refuseIf;
import static java.util.Collections.nCopies;
import static java.util.Comparator.comparing;

import dev.headroom.Reason;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The model of stock, written from the rules in docs/stock-rules.md alone: shelves, time, and the
 * calls that are no sale. Time is in minutes, and every deadline to come is a whole hour.
 */
final class Warehouse {
  static final List<String> ITEMS = List.of("near", "far");
  static final int HOUR = 60;

  final Sales sales = new Sales(this);

  /** The items that each restock or transfer came to, while it can still be cancelled. */
  final Map<String, List<String>> deliveries = new LinkedHashMap<>();

  private final Set<String> transfers = new HashSet<>();
  private final Map<String, Shelf> shelves = new TreeMap<>();
  private final Map<String, Books> books = new TreeMap<>();

  /** What the present call has done to each item. */
  private final Map<String, List<Books.Event>> events = new TreeMap<>();

  private int now;

  Warehouse() {
    for (String item : ITEMS) {
      shelves.put(item, new Shelf());
      books.put(item, new Books());
      events.put(item, new ArrayList<>());
    }
    record();
  }

  int now() {
    return now;
  }

  Shelf shelf(String item) {
    return shelves.get(item);
  }

  Books books(String item) {
    return books.get(item);
  }

  /** The only way to change a shelf, so that its story is complete. */
  void change(String item, Consumer<Shelf> effect) {
    effect.accept(shelf(item));
    events.get(item).add(new Books.Event(now, effect));
  }

  /** Changes each item by its own lines. */
  void change(List<Amount> lines, Function<List<Amount>, Consumer<Shelf>> effect) {
    ITEMS.forEach(item -> change(item, effect.apply(linesOf(item, lines))));
  }

  /** Makes a call wholly or not at all, and returns any reasons for which it was refused. */
  Set<Reason> attempt(Runnable call) {
    Map<String, Shelf> before = new TreeMap<>();
    shelves.forEach((item, shelf) -> before.put(item, shelf.copy()));
    shelves.values().forEach(shelf -> shelf.moved.clear());
    try {
      call.run();
    } catch (Refusal refusal) {
      shelves.putAll(before);
      events.values().forEach(List::clear);
      return refusal.reasons;
    }
    tidy();
    record();
    return Set.of();
  }

  void pass(int minutes) {
    for (int i = 0; i < minutes; i++) {
      now++;
      shelves.values().forEach(shelf -> shelf.now = now);
      if (now % HOUR == 0) {
        tidy();
        sales.expire();
        tidy();
        record();
      }
    }
  }

  private void tidy() {
    ITEMS.forEach(item -> change(item, Shelf::tidy));
  }

  void restock(String id, List<Amount> lines, int deadline) {
    refuseIf(deadline <= now, EXPIRED);
    for (String item : ITEMS) {
      List<Label> units = new ArrayList<>();
      for (Amount line : linesOf(item, lines).stream().sorted(comparing(Amount::lot)).toList()) {
        units.addAll(nCopies(line.units(), new Label(line.lot(), deadline)));
      }
      requireOneDeadline(item, units);
      change(item, Effects.receive(id, units));
    }
    deliveries.put(id, lines.stream().map(Amount::item).distinct().toList());
  }

  /** The lines are of one item, and go to the other. */
  void transfer(String id, List<Amount> lines) {
    String to = other(lines.get(0).item());
    List<Label> moved = new ArrayList<>();
    Set<Reason> reasons = EnumSet.noneOf(Reason.class);
    for (Amount line : lines) {
      Shelf from = shelf(line.item());
      try {
        refuseIf(!from.knows(line.lot()), UNKNOWN_LOT);
        if (!line.target().isLot() && from.isPaused("")) {
          reasons.add(PAUSED);
        }
        if (line.units() > from.movable(line.lot())) {
          reasons.add(INSUFFICIENT);
        }
        List<Label> units = from.next(line.lot(), line.units());
        change(line.item(), claim(movedBy(id), List.of(new Amount(line.target(), units.size()))));
        requireOneDeadline(to, units);
        moved.addAll(units);
      } catch (Refusal refusal) {
        reasons.addAll(refusal.reasons);
      }
    }
    if (!reasons.isEmpty()) {
      throw new Refusal(reasons);
    }
    change(to, Effects.receive(id, moved));
    deliveries.put(id, List.of(to));
    transfers.add(id);
  }

  static String other(String item) {
    return ITEMS.get(1 - ITEMS.indexOf(item));
  }

  /** Rule 8. */
  void cancelDelivery(String id) {
    int before = onHandInAll();
    boolean isTransfer = transfers.contains(id);
    for (String item : deliveries.get(id)) {
      Shelf shelf = shelf(item);
      refuseIf(shelf.deliveries.isSpoiled(id) || shelf.deliveries.isHeld(id), INSUFFICIENT);
      int held = shelf.onHandInHolds();
      change(item, any -> any.deliveries.cancel(id));
      refuseIf(shelf.onHandInHolds() < held || (held > 0 && shelf.isShort()), INSUFFICIENT);
      refuseIf(shelf.onHand("") < Math.min(shelf.floor, 0), INSUFFICIENT);
    }
    ITEMS.forEach(item -> change(item, giveBackAll(movedBy(id))));
    tidy();
    refuseIf(isTransfer && onHandInAll() != before, INSUFFICIENT);
    for (String item : deliveries.remove(id)) {
      sales.orders.stream()
          .filter(
              order ->
                  shelf(item).deliveries.takenBackFrom.contains(order.sold)
                      || order.backorderedByACount.contains(item))
          .forEach(order -> order.reassigned.add(item));
    }
  }

  private int onHandInAll() {
    return ITEMS.stream().mapToInt(item -> shelf(item).onHand("")).sum();
  }

  void writeOff(List<Amount> lines) {
    requireKnown(lines);
    for (Amount line : lotsFirst(lines)) {
      refuseIf(line.units() > shelf(line.item()).onHand(line.lot()), INSUFFICIENT);
      change(line.item(), Effects.lose(List.of(line)));
    }
  }

  void count(Books.Sheet sheet, int counted) {
    String item = sheet.target().item();
    Shelf before = shelf(item);
    Shelf after = books(item).apply(sheet, counted, now);
    shelves.put(item, after);
    for (Order order : sales.orders) {
      if (before.lotsWithFewerIn(after, order.sold::equals).findAny().isPresent()) {
        order.reassigned.add(item);
      }
      if (after.backordered(order::has) > before.backordered(order::has)) {
        order.backorderedByACount.add(item);
      }
    }
  }

  void setFloor(String item, int floor) {
    change(item, shelf -> shelf.floor = floor);
  }

  void setDeadline(Target lot, int deadline) {
    Shelf shelf = shelf(lot.item());
    refuseIf(!shelf.knows(lot.lot()), UNKNOWN_LOT);
    refuseIf(shelf.isExpired(lot.lot()), EXPIRED);
    Label label = new Label(lot.lot(), Math.max(deadline, now));
    change(lot.item(), any -> any.write(label));
    if (deadline <= now) {
      shelf.moved.put(lot.lot(), -shelf.free(lot.lot()));
    }
  }

  void setPaused(Target target, boolean paused) {
    refuseIf(!shelf(target.item()).knows(target.lot()), UNKNOWN_LOT);
    change(target.item(), shelf -> shelf.paused.remove(target.lot()));
    if (paused) {
      change(target.item(), shelf -> shelf.paused.add(target.lot()));
    }
  }

  void requireKnown(List<Amount> lines) {
    refuseIf(lines.stream().anyMatch(line -> !shelf(line.item()).knows(line.lot())), UNKNOWN_LOT);
  }

  static List<Amount> lotsFirst(List<Amount> lines) {
    return lines.stream().sorted(comparing(line -> !line.target().isLot())).toList();
  }

  static List<Amount> linesOf(String item, List<Amount> lines) {
    return lines.stream().filter(line -> line.item().equals(item)).toList();
  }

  private static Place movedBy(String transfer) {
    return new Place(Place.Kind.MOVED, transfer, 0);
  }

  /** Rule 1: a name has one deadline. */
  private void requireOneDeadline(String item, List<Label> units) {
    for (Label label : units) {
      refuseIf(!shelf(item).lot(label.id()).orElse(label).equals(label), OTHER_DEADLINE);
    }
  }

  private void record() {
    shelves.forEach((item, shelf) -> books(item).record(events.get(item), shelf));
    events.values().forEach(List::clear);
  }
}
