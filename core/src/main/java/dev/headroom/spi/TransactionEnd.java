package dev.headroom.spi;

import java.util.function.Consumer;

/** Sees how a caller's transaction ends. */
@FunctionalInterface
public interface TransactionEnd {
  /**
   * Arranges to tell, once that is known, whether what the transaction has written so far is
   * committed.
   */
  void tell(Consumer<Boolean> committed);
}
