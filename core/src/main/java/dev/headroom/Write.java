package dev.headroom;

import java.util.List;
import java.util.Optional;

/**
 * One call of {@link Writes} as a value. A {@linkplain dev.headroom.spi.ForwardingHeadroom wrapper}
 * can inspect it, and pass it on with {@link Writes#submit}.
 *
 * <p>It carries the tenant, the note and the writer of the views through which the call was made.
 * Its arguments have not been validated yet. Only Headroom implements this interface.
 */
public interface Write {

  /** Returns which kind of write it is. */
  Operation operation();

  /**
   * Returns the call's {@code requestId} argument; "" for a {@code consume}. For a step such as a
   * refund, that is the id of the request that the step acts on.
   */
  String requestId();

  /** Returns the call's {@code lines} argument; an empty list if it has none. */
  default List<? extends Demand> lines() {
    return List.of();
  }

  /**
   * Returns the tenant, if the call was made through a wrapper's {@code tenant} view. It does not
   * report a tenant that the wrapper's delegate already has.
   */
  default Optional<String> tenant() {
    return Optional.empty();
  }
}
