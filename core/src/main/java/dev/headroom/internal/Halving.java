package dev.headroom.internal;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Finds, by bisection, the few items that make a piece of work fail. */
public final class Halving {
  private Halving() {}

  /**
   * Tries all of the items, then each half of what failed, and reports each item that fails alone.
   */
  public static <T> void search(List<T> items, Predicate<List<T>> succeeds, Consumer<T> culprit) {
    if (items.isEmpty() || succeeds.test(items)) {
      return;
    }
    if (items.size() == 1) {
      culprit.accept(items.get(0));
    } else {
      search(items.subList(0, items.size() / 2), succeeds, culprit);
      search(items.subList(items.size() / 2, items.size()), succeeds, culprit);
    }
  }
}
