package dev.headroom.contract;

import dev.headroom.Headroom;
import dev.headroom.HeadroomBuilder;
import java.util.function.Consumer;

/**
 * What the contract suite needs of a store. One fixture serves all the tests of a class.
 *
 * @param <H> what the store's builder builds
 */
public interface StoreFixture<H extends Headroom & AutoCloseable> extends AutoCloseable {
  /** Removes all data. Called before each test, while no instance is running. */
  void empty();

  /** Starts one more instance over the same data, as another node would. The caller closes it. */
  H start(Consumer<HeadroomBuilder<?>> settings);

  /** Called after the last test. */
  @Override
  default void close() {}

  /** Returns whether each transaction must stay within one tenant. */
  default boolean isSharded() {
    return false;
  }
}
