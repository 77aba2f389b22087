package dev.headroom.spi;

import java.util.function.Consumer;

/** Lets Headroom learn how a caller's transaction ends. */
@FunctionalInterface
public interface TransactionEnd {
  /**
   * Registers a callback. Once it is known whether the transaction's writes up to now have been
   * committed, the callback gets that result.
   */
  void tell(Consumer<Boolean> committed);
}
