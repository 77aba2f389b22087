package dev.headroom.simulation;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Stops a node's only lane before each transaction, until the driver lets it pass. The driver acts
 * only while every node is at rest: at its gate, or with no call left. So the threads' timing
 * decides nothing.
 */
final class Gate {
  private static final Duration STUCK = Duration.ofMinutes(2);

  private int unanswered;
  private boolean laneWaits;
  private boolean open;

  /** Called by the lane. */
  synchronized void arrive() {
    laneWaits = !open;
    notifyAll();
    await(() -> !laneWaits);
  }

  synchronized void callSent() {
    unanswered++;
  }

  synchronized void callAnswered() {
    if (--unanswered == 0) {
      notifyAll();
    }
  }

  synchronized boolean laneWaits() {
    return laneWaits;
  }

  synchronized void letOnePass() {
    laneWaits = false;
    notifyAll();
    awaitRest();
  }

  synchronized void awaitRest() {
    await(() -> laneWaits || unanswered == 0);
  }

  synchronized void setOpen(boolean open) {
    this.open = open;
    laneWaits = false;
    notifyAll();
  }

  private synchronized void await(BooleanSupplier condition) {
    long deadline = System.nanoTime() + STUCK.toNanos();
    while (!condition.getAsBoolean()) {
      long left = deadline - System.nanoTime();
      if (left <= 0) {
        throw new AssertionError("Nothing moves, with " + unanswered + " calls unanswered");
      }
      try {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IllegalStateException(e);
      }
    }
  }
}
