package dev.headroom.internal;

/** Marks the threads that run a caller's writer. */
public final class InWriter {
  private static final ThreadLocal<Boolean> MARK = ThreadLocal.withInitial(() -> false);

  private InWriter() {}

  public static void during(Runnable writer) {
    MARK.set(true);
    try {
      writer.run();
    } finally {
      MARK.set(false);
    }
  }

  /** A writer's own write would wait for the transaction that waits for the writer. */
  public static void refuseWrite() {
    if (MARK.get()) {
      throw new IllegalStateException(
          "A writer must not call Headroom's writes. Nothing was changed");
    }
  }
}
