package dev.headroom.faults.soak;

import static dev.headroom.Operation.ADJUST;
import static dev.headroom.Operation.ALLOCATE;
import static dev.headroom.Operation.CANCEL;
import static dev.headroom.Operation.CAPTURE;
import static dev.headroom.Operation.CHARGE;
import static dev.headroom.Operation.CLEAR_LIMIT;
import static dev.headroom.Operation.CONFIRM;
import static dev.headroom.Operation.CONFIRM_OR_RETAKE;
import static dev.headroom.Operation.CONSUME;
import static dev.headroom.Operation.DEDUCT;
import static dev.headroom.Operation.EXTEND;
import static dev.headroom.Operation.INCREASE;
import static dev.headroom.Operation.PAUSE;
import static dev.headroom.Operation.RECOUNT;
import static dev.headroom.Operation.REFUND;
import static dev.headroom.Operation.RELEASE;
import static dev.headroom.Operation.RESERVE;
import static dev.headroom.Operation.RESET;
import static dev.headroom.Operation.RESTOCK;
import static dev.headroom.Operation.RESUME;
import static dev.headroom.Operation.SETTLE;
import static dev.headroom.Operation.SET_DEADLINE;
import static dev.headroom.Operation.SET_FLOOR;
import static dev.headroom.Operation.SET_LIMIT;
import static dev.headroom.Operation.TRANSFER;
import static dev.headroom.Operation.WRITE_OFF;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

/** Makes up the steps of a story. */
final class Plots {
  private Plots() {}

  static List<Step> random(String name, Instant now) {
    String id = below(3) == 0 ? Step.WITH_ROWS + name : name;
    int kind = below(100);
    if (kind < 10) {
      return List.of(new Step(CONSUME, id, Step.linesOf(cart())));
    }
    if (kind < 16) {
      return draw(id);
    }
    if (kind < 18) {
      return allocation(id);
    }
    if (kind < 20) {
      return List.of(ofANamedLot(id, now));
    }
    return kind < 55 ? sale(id) : kind < 90 ? hold(id) : backOffice(id, now);
  }

  private static List<Step> sale(String id) {
    Map<String, Long> cart = cart();
    List<Step> steps = new ArrayList<>();
    if (below(50) == 0) {
      steps.add(new Step(below(2) == 0 ? RELEASE : CANCEL, id, ""));
      steps.add(new Step(DEDUCT, id, Step.linesOf(cart)));
      return steps;
    }
    steps.add(new Step(below(20) == 0 ? CHARGE : DEDUCT, id, Step.linesOf(cart)));
    addReturns(steps, id, cart);
    return steps;
  }

  /** What is scarce comes first, and the rest from plenty, so it always fits. */
  private static List<Step> draw(String id) {
    long amount = 1L + below(5);
    String sources = Step.linesOf(new TreeMap<>(Map.of(plenty(), amount, scarce(), amount)));
    Step deduct = new Step(DEDUCT, id, sources, 0, Step.DRAW);
    Step reserve = new Step(RESERVE, id, sources, ttl(), Step.DRAW);
    return switch (below(4)) {
      case 0 -> List.of(deduct);
      case 1 -> List.of(deduct, new Step(CANCEL, id, ""));
      default -> List.of(reserve, new Step(below(2) == 0 ? CONFIRM : RELEASE, id, ""));
    };
  }

  private static List<Step> hold(String id) {
    Map<String, Long> cart = cart();
    List<Step> steps = new ArrayList<>();
    steps.add(new Step(RESERVE, id, Step.linesOf(cart), ttl(), 0));
    if (below(5) == 0) {
      steps.add(new Step(EXTEND, id, "", 8_000, 0));
    }
    if (below(5) == 0) {
      cart = cart();
      steps.add(new Step(ADJUST, id, Step.linesOf(cart)));
    }
    if (below(5) == 0) {
      String first = cart.keySet().iterator().next();
      steps.add(new Step(INCREASE, id, first + "=2"));
      steps.add(new Step(CAPTURE, id, first + "=1"));
      cart.merge(first, 1L, Long::sum);
    }
    int ending = below(20);
    if (ending < 13) {
      steps.add(new Step(ending < 9 ? CONFIRM : CONFIRM_OR_RETAKE, id, ""));
      addReturns(steps, id, cart);
    } else if (ending < 17) {
      cart.replaceAll((counter, held) -> ending < 15 ? held - 1 : held + 1);
      steps.add(new Step(ending < 15 ? CONFIRM : SETTLE, id, Step.linesOf(cart)));
    } else if (ending < 19) {
      steps.add(new Step(RELEASE, id, ""));
    }
    return steps;
  }

  /** An allocation never expires, so {@link Soak} releases those that a caller has given up. */
  private static List<Step> allocation(String id) {
    Map<String, Long> cart = cart();
    String first = cart.keySet().iterator().next();
    cart.merge(first, 1L, Long::sum);
    return List.of(
        new Step(RESERVE, id, Step.linesOf(cart), ttl(), 0),
        new Step(ALLOCATE, id, ""),
        new Step(CAPTURE, id, first + "=1"),
        new Step(RELEASE, id, ""));
  }

  /** All processes meet on the same lot, which is a new one every two seconds. */
  private static Step ofANamedLot(String id, Instant now) {
    long deadline = (now.toEpochMilli() / 2_000 + 3) * 2_000;
    return switch (below(8)) {
      case 0 -> new Step(SET_DEADLINE, id, scarce() + "=0", 1_000 * below(2), deadline);
      case 1 -> new Step(PAUSE, id, scarce() + "=0", 0, deadline);
      case 2, 3 -> new Step(RESUME, id, scarce() + "=0", 0, deadline);
      default -> new Step(RESTOCK, id, scarce() + "=" + (1 + below(8)), 0, deadline);
    };
  }

  /** The short holds expire while their next step is on its way. */
  private static int ttl() {
    return below(5) == 0 ? 1 + below(200) : 5_000;
  }

  private static void addReturns(List<Step> steps, String id, Map<String, Long> cart) {
    if (below(8) == 0) {
      steps.add(new Step(REFUND, id, cart.keySet().iterator().next() + "=1"));
    }
    if (below(8) == 0) {
      steps.add(new Step(CANCEL, id, ""));
    }
  }

  private static List<Step> backOffice(String id, Instant now) {
    long deadline = below(2) == 0 ? 0 : now.toEpochMilli() + below(1_000);
    Step restock = new Step(RESTOCK, id, scarce() + "=" + (1 + below(8)), 0, deadline);
    Step cancel = new Step(CANCEL, id, "");
    return switch (below(30)) {
      case 0 -> List.of(new Step(RECOUNT, id, scarce() + "=" + below(30)));
      case 1, 2 -> List.of(new Step(SET_LIMIT, id, Catalog.DAILY + "0=" + below(20_000)));
      case 3, 4, 5 -> List.of(restock, cancel);
      case 6 -> List.of(new Step(CLEAR_LIMIT, id, Catalog.DAILY + "0=0"));
      case 7, 8 ->
          List.of(
              new Step(
                  RESET,
                  id,
                  List.of(Catalog.ROLLING, Catalog.BOOKED, Catalog.BUCKET).get(below(3)) + "0=0"));
      case 9 -> List.of(new Step(SET_FLOOR, id, scarce() + "=0", 0, below(10) - 6));
      case 10, 11, 12, 13 -> List.of(transfer(id));
      case 14, 15 -> List.of(transfer(id), cancel);
      case 16 -> List.of(new Step(WRITE_OFF, id, scarce() + "=" + (1 + below(3))));
      default -> List.of(restock);
    };
  }

  private static Step transfer(String id) {
    int to = below(2);
    String from = below(3) == 0 ? plenty() : "" + Catalog.SCARCE + (1 - to);
    return new Step(TRANSFER, id, from + "=" + (1 + below(3)) + "," + Catalog.SCARCE + to + "=0");
  }

  private static Map<String, Long> cart() {
    Map<String, Long> cart = new TreeMap<>();
    for (int lines = below(4) == 0 ? 3 : 1; lines > 0; lines--) {
      String counter =
          switch (below(13)) {
            case 0, 1 -> scarce();
            case 2 -> Catalog.DAILY + "0";
            // All processes meet on the same new row.
            case 3 -> "" + Catalog.CONTRACT + Instant.now().getEpochSecond() % 100_000;
            case 4 -> Catalog.ROLLING + "0";
            case 5 -> Catalog.BOOKED + "0";
            case 6 -> Catalog.BUCKET + "0";
            default -> plenty();
          };
      cart.put(counter, 1L + below(3));
    }
    return cart;
  }

  private static String scarce() {
    return "" + Catalog.SCARCE + below(2);
  }

  private static String plenty() {
    return "" + Catalog.PLENTY + below(Catalog.PLENTY_ITEMS);
  }

  static int below(int bound) {
    return ThreadLocalRandom.current().nextInt(bound);
  }
}
