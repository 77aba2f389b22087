package dev.headroom.spi;

import java.util.function.Consumer;

/** Says how a caller's transaction ends. */
@FunctionalInterface
public interface TransactionEnd {
  /**
   * Calls back once: with true when what has been written so far is committed, and with false when
   * it is rolled back or its fate cannot be seen.
   */
  void tell(Consumer<Boolean> committed);
}
