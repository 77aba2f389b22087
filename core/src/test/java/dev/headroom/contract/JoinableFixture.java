package dev.headroom.contract;

import dev.headroom.Headroom;
import java.util.function.Function;

/**
 * The fixture of a store that can also run inside a caller's transaction.
 *
 * @param <H> what the store's builder builds
 */
public interface JoinableFixture<H extends Headroom & AutoCloseable> extends StoreFixture<H> {
  /**
   * Begins a caller's transaction, gives the work the instance joined to it, and commits. If the
   * work throws, rolls back and throws on. Many threads call this at once.
   */
  <T> T joined(H instance, Function<Headroom, T> work);
}
