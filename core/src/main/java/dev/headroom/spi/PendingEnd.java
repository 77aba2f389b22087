package dev.headroom.spi;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;

/**
 * A {@link TransactionEnd} for a framework to feed. Create one for each transaction, and report the
 * transaction's savepoints and its end to it. It is not thread-safe.
 */
public final class PendingEnd implements TransactionEnd {
  private final List<Consumer<Boolean>> waiting = new ArrayList<>();
  private final IdentityHashMap<Object, Integer> waitingBefore = new IdentityHashMap<>();

  @Override
  public void tell(Consumer<Boolean> committed) {
    waiting.add(committed);
  }

  /** Records that a savepoint was set. {@link #rolledBackTo} must get the same object. */
  public void savepointSet(Object savepoint) {
    waitingBefore.put(savepoint, waiting.size());
  }

  /** Reports "not committed" to the callbacks that were registered since the savepoint. */
  public void rolledBackTo(Object savepoint) {
    tellFrom(waitingBefore.getOrDefault(savepoint, waiting.size()), false);
  }

  /** Reports to all remaining callbacks whether the transaction committed. */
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
