package dev.headroom.internal.engine;

import dev.headroom.HeadroomListener;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.plan.Command;
import dev.headroom.spi.CounterId;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/**
 * Reports a joined call that must wait, because another open transaction of this instance has its
 * counter.
 */
final class JoinedQueues {
  private final Map<CounterId, Thread> holders = new ConcurrentHashMap<>();
  private final AtomicBoolean advised = new AtomicBoolean();
  private final HeadroomListener listener;

  JoinedQueues(HeadroomListener listener) {
    this.listener = listener;
  }

  void arrive(Command command, Thread caller) {
    CallLine busy = null;
    for (CallLine item : command.items()) {
      Thread holder = holders.putIfAbsent(item.id(), caller);
      busy = holder == null || holder.equals(caller) ? busy : item;
    }
    if (busy == null) {
      return;
    }
    listener.onJoinedQueue();
    if (!advised.getAndSet(true)) {
      LoggerFactory.getLogger(JoinedQueues.class)
          .warn(
              "Joined calls queue on a counter of {}, which takes one for each commit. It is faster"
                  + " to open no transaction, and let headroom.with(...) write your rows in a shared"
                  + " commit. This is logged once; headroom.joined.queued counts such calls",
              busy.counter().name());
    }
  }

  void locked(Command command, Thread caller) {
    command.items().forEach(item -> holders.put(item.id(), caller));
  }

  void leave(Command command, Thread caller) {
    command.items().forEach(item -> holders.remove(item.id(), caller));
  }
}
