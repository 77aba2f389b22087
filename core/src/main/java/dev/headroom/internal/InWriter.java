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

  /** A write from within a writer would deadlock with the transaction that runs the writer. */
  public static void refuseWrite() {
    if (MARK.get()) {
      throw new IllegalStateException(
          "A writer must not call Headroom's writes. Nothing was changed");
    }
  }
}
