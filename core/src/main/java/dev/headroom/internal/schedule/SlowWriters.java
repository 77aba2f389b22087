package dev.headroom.internal.schedule;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.headroom.NotAppliedException;
import dev.headroom.internal.plan.Attachment;
import dev.headroom.internal.plan.Command;
import dev.headroom.spi.StoreWriter;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The writers whose last run took too long. Any thread may ask and tell.
 *
 * <p>A writer is known by its instance. A lambda that captures is a new one for each call, so once
 * several of one class have been late, all of that class count as one writer.
 */
final class SlowWriters {

  /** Each is a thread that an interrupt has not brought back. */
  private static final int MAX_STUCK = 16;

  private static final int LATE_TO_COUNT_AS_ONE = 3;

  private final Set<Object> slow = weakSet();
  private final Set<Object> everLate = weakSet();
  private final Map<Class<?>, Integer> lateOfClass = new ConcurrentHashMap<>();
  private final Map<Object, Integer> stuck = new ConcurrentHashMap<>();

  private static Set<Object> weakSet() {
    return Collections.newSetFromMap(
        Caffeine.newBuilder().executor(Runnable::run).weakKeys().<Object, Boolean>build().asMap());
  }

  Object keyOf(StoreWriter<?> writer) {
    Class<?> type = writer.getClass();
    return lateOfClass.getOrDefault(type, 0) < LATE_TO_COUNT_AS_ONE ? writer : type;
  }

  List<Object> keysOf(Command command) {
    return command.attachments().stream().map(attached -> keyOf(attached.writer())).toList();
  }

  /** Notes that the writer has cost a batch its transaction. */
  void markLate(StoreWriter<?> writer) {
    if (everLate.add(writer)) {
      lateOfClass.merge(writer.getClass(), 1, Integer::sum);
    }
    mark(writer, true);
  }

  void mark(StoreWriter<?> writer, boolean isSlow) {
    if (isSlow) {
      slow.add(keyOf(writer));
    } else {
      slow.remove(keyOf(writer));
    }
  }

  boolean serve(Command command) {
    for (Attachment attached : command.attachments()) {
      if (slow.contains(keyOf(attached.writer()))) {
        return true;
      }
    }
    return false;
  }

  /** Counts a run that was given up, or one of those that has returned. */
  void countStuck(Object key, int change) {
    stuck.merge(key, change, (had, more) -> had + more == 0 ? null : had + more);
  }

  void refuseIfStuck(Command command) {
    for (Attachment attached : command.attachments()) {
      if (stuck.getOrDefault(keyOf(attached.writer()), 0) >= MAX_STUCK) {
        throw new NotAppliedException(
            "The writer has not returned from "
                + MAX_STUCK
                + " earlier batches. Nothing was changed",
            null);
      }
    }
  }
}
