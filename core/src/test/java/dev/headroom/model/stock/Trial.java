package dev.headroom.model.stock;

import dev.headroom.Headroom;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.contract.JoinableFixture;
import dev.headroom.contract.MutableClock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The model and two nodes of Headroom on an empty store, kept in step. A difference fails with the
 * calls that led to it.
 */
final class Trial<H extends Headroom & AutoCloseable> implements AutoCloseable {
  final Warehouse model = new Warehouse();
  final Naming naming;
  final H headroom;

  /** The writes that were applied, and the hard cases among them. */
  final Set<Enum<?>> reached = new HashSet<>();

  private final H otherNode;
  private final JoinableFixture<H> fixture;
  private final MutableClock clock;
  private final Figures figures;
  private final List<String> transcript = new ArrayList<>();

  Trial(JoinableFixture<H> fixture, Instant start) {
    this.fixture = fixture;
    naming = new Naming(start);
    figures = new Figures(naming);
    clock = new MutableClock(start);
    fixture.empty();
    headroom = fixture.start(settings -> settings.clock(clock).sweeper(false));
    otherNode = fixture.start(settings -> settings.clock(clock).sweeper(false));
  }

  void pass(int minutes) {
    model.pass(minutes);
    clock.set(naming.instant(model.now()));
  }

  void sweep() {
    note("sweep");
    int swept;
    do {
      swept = headroom.maintenance().sweep();
    } while (swept > 0);
  }

  /** Makes a call on both sides, compares the verdicts, and returns whether it was applied. */
  boolean call(Step step, String text, Runnable expected, Function<Headroom, Outcome> actual) {
    return compare(step, expected, send(step, text, actual));
  }

  Outcome send(Step step, String text, Function<Headroom, Outcome> call) {
    note(text + (step.way() == Step.Way.OWN ? "" : " (" + step.way() + ")"));
    Outcome outcome =
        explained(
            () ->
                switch (step.way()) {
                  case OWN -> call.apply(headroom);
                  case OTHER_NODE -> call.apply(otherNode);
                  case JOINED -> fixture.joined(headroom, call);
                });
    if (outcome instanceof Outcome.Rejected no) {
      note("  -> " + no.reason());
    }
    return outcome;
  }

  boolean compare(Step step, Runnable expected, Outcome outcome) {
    Map<String, Shelf> before = new TreeMap<>();
    Warehouse.ITEMS.forEach(item -> before.put(item, model.shelf(item).copy()));
    Set<Reason> refusal = model.attempt(expected);
    if (!(outcome instanceof Outcome.Rejected no && refusal.contains(no.reason()))) {
      // A late count's movement is the net change of a whole story, which no rule spells out.
      boolean byLot = step.action() != Action.HAND_IN;
      same(
          refusal.isEmpty() ? Figures.movements(before, model, byLot) : List.copyOf(refusal),
          outcome instanceof Outcome.Applied yes
              ? figures.movements(yes, byLot)
              : List.of(outcome));
    }
    if (refusal.isEmpty()) {
      reached.add(step.action());
      before.forEach(
          (item, was) ->
              Stream.of(HardCase.values())
                  .filter(hard -> hard.isReachedBy(step.action(), was, model.shelf(item)))
                  .forEach(reached::add));
    }
    return refusal.isEmpty();
  }

  void compareFigures() {
    List<String> expected = new ArrayList<>(figures.stock(model));
    expected.addAll(figures.claims(model));
    same(expected, allFigures());
  }

  List<String> stockFigures() {
    return explained(() -> figures.stock(headroom));
  }

  private List<String> allFigures() {
    List<String> all = new ArrayList<>(stockFigures());
    List<String> ids = model.sales.orders.stream().map(order -> order.id).toList();
    BiPredicate<String, String> reassigned =
        (id, item) -> model.sales.orders.get(ids.indexOf(id)).reassigned.contains(item);
    all.addAll(explained(() -> figures.claims(headroom, ids, reassigned)));
    return all;
  }

  void note(String text) {
    transcript.add("%4d  %s".formatted(model.now(), text));
  }

  void same(List<?> expected, List<?> actual) {
    same(transcript, expected, actual);
  }

  static void same(List<String> transcript, List<?> expected, List<?> actual) {
    if (!expected.equals(actual)) {
      throw new AssertionError(
          "%s\nexpected %s\n but was %s"
              .formatted(story(transcript), without(expected, actual), without(actual, expected)));
    }
  }

  <T> T explained(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      throw new AssertionError(story(transcript) + "\nthrew " + e, e);
    }
  }

  @Override
  public void close() {
    try {
      headroom.close();
      otherNode.close();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private static String story(List<String> transcript) {
    return "By the minute:\n" + String.join("\n", transcript);
  }

  private static List<?> without(List<?> lines, List<?> others) {
    return lines.stream().filter(line -> !others.contains(line)).toList();
  }
}
