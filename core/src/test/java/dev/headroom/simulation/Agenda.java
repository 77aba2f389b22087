package dev.headroom.simulation;

import dev.headroom.internal.TestSettings;
import dev.headroom.internal.schedule.SimulatedNode;
import dev.headroom.internal.schedule.SimulatedNode.Event;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;

/** Simulated time, and the tasks that threads would run, in an order that the dice choose. */
final class Agenda implements SimulatedNode.World {
  private static final long MILLI = 1_000_000;
  private static final long TICK = 10 * MILLI;
  private static final long TIMEOUT = TestSettings.TIMEOUT.toNanos();
  private static final int MAX_DEPTH = 3;

  final Set<Event> events = EnumSet.noneOf(Event.class);

  private final RandomGenerator dice;
  private final Runnable onTick;
  private final List<Runnable> tasks = new ArrayList<>();
  private long nanos;
  private long lastTick;
  private int depth;

  Agenda(RandomGenerator dice, Runnable onTick) {
    this.dice = dice;
    this.onTick = onTick;
    // As with System.nanoTime, only differences mean anything, and the number may wrap.
    nanos = dice.nextBoolean() ? dice.nextLong() : Long.MAX_VALUE - dice.nextLong(10 * TIMEOUT);
    lastTick = nanos;
  }

  @Override
  public long nanos() {
    return nanos;
  }

  @Override
  public void later(Runnable task) {
    tasks.add(task);
  }

  @Override
  public void saw(Event event) {
    events.add(event);
  }

  boolean isEmpty() {
    return tasks.isEmpty();
  }

  /** Lets a little time pass, or now and then a lot, and runs one task. */
  void step() {
    if (dice.nextInt(400) == 0) {
      nanos += dice.nextLong(TIMEOUT * 3 / 2);
    } else {
      nanos += tasks.isEmpty() ? TICK : dice.nextLong(dice.nextInt(20) == 0 ? 6 * TICK : 2 * MILLI);
    }
    if (nanos - lastTick >= TICK) {
      lastTick = nanos;
      onTick.run();
    }
    if (!tasks.isEmpty()) {
      depth++;
      tasks.remove(dice.nextInt(tasks.size())).run();
      depth--;
    }
  }

  /** Lets others act between two statements of a task: seldom, or for longer while it waits. */
  void meanwhile(boolean waitsForLock) {
    int steps = waitsForLock ? dice.nextInt(6) : dice.nextInt(8) / 7;
    for (int i = 0; i < steps && depth < MAX_DEPTH; i++) {
      step();
    }
  }
}
