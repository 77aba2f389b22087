package dev.headroom.internal.queue;

import dev.headroom.Operation;
import dev.headroom.internal.rules.Command;
import dev.headroom.internal.rules.Item;
import dev.headroom.spi.Key;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Calls of one tenant that a lane has taken from the queue. */
final class Batch {
  /** For a batch in which a wait for one row would delay calls that do not need that row. */
  static final Duration BRIEF = Duration.ofMillis(100);

  /** The least that MySQL can be told to wait in an INSERT or an UPDATE. */
  static final Duration PATIENT = Duration.ofSeconds(1);

  final TenantQueue queue;
  final List<Call> calls;
  final Relay relay;

  /** The keys that someone else was known to hold when the batch was formed. */
  final Set<Key> blocked;

  /** Whether it has given up its lane to wait for the database. Guarded by the scheduler. */
  boolean stranded;

  private final long startedNanos = System.nanoTime();
  private final boolean hiddenCounters;
  private final boolean spread;
  private @Nullable Set<Key> names;

  Batch(TenantQueue queue, List<Call> calls, Set<Key> blocked, @Nullable Batch ahead) {
    this.relay = new Relay(ahead == null ? null : ahead.relay);
    this.queue = queue;
    this.calls = calls;
    this.blocked = blocked;
    this.hiddenCounters = calls.stream().map(Call::command).anyMatch(Batch::hidesCounters);
    this.spread = areSpread(calls);
  }

  /** Returns the ids and counters that its calls name. */
  Set<Key> names() {
    if (names == null) {
      names = new HashSet<>();
      for (Call call : calls) {
        call.command().addNamesTo(names);
      }
    }
    return names;
  }

  /** Returns whether it may change counters that its calls do not name. */
  boolean hasHiddenCounters() {
    return hiddenCounters;
  }

  /** Returns whether few of its lines share a counter, so that merging them saves little. */
  boolean isSpread() {
    return spread;
  }

  static boolean areSpread(Collection<Call> calls) {
    Set<Key> counters = new HashSet<>();
    int repeats = 0;
    for (Call call : calls) {
      for (Item item : call.command().items()) {
        if (!counters.add(item.key()) && ++repeats > calls.size() / 8) {
          return false;
        }
      }
    }
    return true;
  }

  /** Returns whether the call's ledger row can be inserted before this batch has ended. */
  boolean mayBeFollowedBy(Call call) {
    Command command = call.command();
    return command.onlyTakes() && !hiddenCounters && !names().contains(command.name());
  }

  /** Returns the earliest deadline that is likely to outlast an attempt that starts now. */
  static long usefulAfter(Duration timeout, long lastAttemptNanos) {
    long whole = timeout.toNanos();
    return System.nanoTime() + Math.max(whole / 10, Math.min(2 * lastAttemptNanos, whole / 4 * 3));
  }

  long ageNanos() {
    return System.nanoTime() - startedNanos;
  }

  static boolean hidesCounters(Command command) {
    // An expiry changes no verdict, whenever it runs.
    boolean harmless =
        command.operation() == Operation.EXPIRE
            || command.operation() == Operation.EXTEND
            || (command.operation() == Operation.CONFIRM && command.items().isEmpty());
    return command.target() != null && !harmless;
  }

  /** Returns whether its calls have already waited for a lock, and may now wait in line for it. */
  boolean hasWaited() {
    return !calls.get(0).patience.isZero();
  }

  Duration patience() {
    if (hasWaited()) {
      return calls.get(0).patience;
    }
    Key only = null;
    for (Call call : calls) {
      Command command = call.command();
      if (command.target() != null || command.items().size() > 1) {
        return BRIEF;
      }
      Key counter = command.items().get(0).key();
      if (only != null && !only.equals(counter)) {
        return BRIEF;
      }
      only = counter;
    }
    return PATIENT;
  }
}
