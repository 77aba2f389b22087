package dev.headroom.internal.schedule;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.headroom.NotAppliedException;
import dev.headroom.internal.plan.Attachment;
import dev.headroom.internal.plan.Command;
import dev.headroom.spi.StoreWriter;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The writers whose last run took too long. Any thread may ask and tell. */
final class SlowWriters {

  /** Each is a thread that an interrupt has not brought back. */
  private static final int MAX_STUCK = 16;

  private final Set<StoreWriter<?>> slow =
      Collections.newSetFromMap(
          Caffeine.newBuilder()
              .executor(Runnable::run)
              .weakKeys()
              .<StoreWriter<?>, Boolean>build()
              .asMap());
  private final Map<StoreWriter<?>, Integer> stuck = new ConcurrentHashMap<>();

  void mark(StoreWriter<?> writer, boolean isSlow) {
    if (isSlow) {
      slow.add(writer);
    } else {
      slow.remove(writer);
    }
  }

  boolean serve(Command command) {
    for (Attachment attached : command.attachments()) {
      if (slow.contains(attached.writer())) {
        return true;
      }
    }
    return false;
  }

  /** Counts a run that was given up, or one of those that has returned. */
  void countStuck(StoreWriter<?> writer, int change) {
    stuck.merge(writer, change, (had, more) -> had + more == 0 ? null : had + more);
  }

  void refuseIfStuck(Command command) {
    for (Attachment attached : command.attachments()) {
      if (stuck.getOrDefault(attached.writer(), 0) >= MAX_STUCK) {
        throw new NotAppliedException(
            "The writer has not returned from "
                + MAX_STUCK
                + " earlier batches. Nothing was changed",
            null);
      }
    }
  }
}
