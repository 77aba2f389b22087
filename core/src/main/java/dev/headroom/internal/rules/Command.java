package dev.headroom.internal.rules;

import static java.util.Objects.requireNonNull;

import dev.headroom.Operation;
import dev.headroom.spi.Key;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A validated write.
 *
 * @param operation what to do
 * @param id the id to record it under; null for a step, which is recorded in its target
 * @param target the earlier request that it acts on, if any
 * @param items one for each counter, in lock order
 * @param ttlMicros for {@code reserve} and {@code extend}
 */
public record Command(
    Operation operation, @Nullable Key id, @Nullable Key target, List<Item> items, long ttlMicros) {

  public static Command step(Operation operation, Key target) {
    return new Command(operation, null, target, List.of(), 0);
  }

  /** Returns the id that history and errors name. */
  public Key name() {
    return id != null ? id : requireNonNull(target);
  }

  /** Returns whether an unknown target is recorded, so that the request is refused if it comes. */
  public boolean isUndo() {
    return operation == Operation.RELEASE || operation == Operation.CANCEL;
  }

  /** Returns whether all it can do to its own counters is to raise {@code used} under the rule. */
  public boolean onlyTakes() {
    return operation == Operation.DEDUCT || operation == Operation.RESERVE;
  }

  /** Returns whether it leaves the counters of an open hold alone. */
  public boolean keepsHoldWhole() {
    return items.isEmpty() && !isUndo();
  }

  /** Returns its own id and its target's. */
  public List<Key> ids() {
    return id != null && target != null ? List.of(id, target) : List.of(name());
  }

  /** Returns whether it names one of these ids or counters. */
  public boolean namesAny(Set<Key> keys) {
    for (Item item : items) {
      if (keys.contains(item.key())) {
        return true;
      }
    }
    return (id != null && keys.contains(id)) || (target != null && keys.contains(target));
  }

  public void addNamesTo(Collection<Key> keys) {
    keys.addAll(ids());
    items.forEach(item -> keys.add(item.key()));
  }

  List<Charge> charges() {
    if (items.size() == 1) {
      return List.of(items.get(0).charge());
    }
    List<Charge> charges = new ArrayList<>(items.size());
    items.forEach(item -> charges.add(item.charge()));
    return charges;
  }
}
