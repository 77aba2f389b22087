package dev.headroom.spring;

import io.micrometer.context.ContextSnapshot;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Completes the transaction of one run, once the run has returned and its result is known. That is
 * when one of its calls has committed, or all of them have ended. The call that makes it known runs
 * the callbacks, and the run's other calls wait for them.
 */
final class Ending {
  /** What became of a run. If its calls report different fates, the last in this list counts. */
  enum Fate {
    ROLLED_BACK,
    UNKNOWN,
    /** Not committed, but its call was retried, replayed or rejected, and so has not failed. */
    DISCARDED,
    COMMITTED
  }

  final CallerContext context;
  private final Lock lock = new ReentrantLock();
  private volatile boolean begun;
  private int openCalls;
  private Fate fate = Fate.ROLLED_BACK;
  private @Nullable WriterTransaction transaction;

  Ending(CallerContext context, int calls) {
    this.context = context;
    this.openCalls = calls;
  }

  void begin() {
    begun = true;
  }

  boolean hasBegun() {
    return begun;
  }

  void ran(@Nullable WriterTransaction ran) {
    completeAfter(() -> transaction = ran);
  }

  void callEnded(Fate ofCall) {
    completeAfter(
        () -> {
          openCalls--;
          fate = ofCall.compareTo(fate) > 0 ? ofCall : fate;
        });
  }

  private void completeAfter(Runnable update) {
    lock.lock();
    try {
      update.run();
      WriterTransaction open = transaction;
      if (open != null && (openCalls == 0 || fate == Fate.COMMITTED)) {
        transaction = null;
        try (ContextSnapshot.Scope unused = context.open()) {
          open.complete(fate);
        }
      }
    } finally {
      lock.unlock();
    }
  }
}
