package dev.headroom.spi;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;

/** A {@link TransactionEnd} for whoever watches one transaction, on one thread, to report to. */
public final class PendingEnd implements TransactionEnd {
  private final List<Consumer<Boolean>> waiting = new ArrayList<>();
  private final IdentityHashMap<Object, Integer> waitingBefore = new IdentityHashMap<>();

  @Override
  public void tell(Consumer<Boolean> committed) {
    waiting.add(committed);
  }

  /** Notes a savepoint, by its identity, for {@link #rolledBackTo}. */
  public void savepointSet(Object savepoint) {
    waitingBefore.put(savepoint, waiting.size());
  }

  /** Tells those who asked since the savepoint that nothing of theirs is committed. */
  public void rolledBackTo(Object savepoint) {
    tellFrom(waitingBefore.getOrDefault(savepoint, waiting.size()), false);
  }

  /** Tells all who still wait how the transaction has ended. */
  public void ended(boolean committed) {
    tellFrom(0, committed);
  }

  private void tellFrom(int first, boolean committed) {
    List<Consumer<Boolean>> ended =
        waiting.subList(Math.min(first, waiting.size()), waiting.size());
    List<Consumer<Boolean>> toTell = List.copyOf(ended);
    ended.clear();
    toTell.forEach(call -> call.accept(committed));
  }
}
