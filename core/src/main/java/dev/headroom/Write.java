package dev.headroom;

import java.util.List;
import java.util.Optional;

/**
 * One call of {@link Writes} as a value, which a wrapper can look at and pass to {@link
 * Writes#submit}. It carries the tenant, note and writer of the views that it came through, and its
 * arguments are not yet checked. Only Headroom implements it.
 */
public interface Write {

  /** Returns which kind of write it is. */
  Operation operation();

  /** Returns the id of the request that it makes or acts on; "" for a {@code consume}. */
  String requestId();

  /** Returns the call's {@code lines} argument, if it has one. */
  default List<? extends Demand> lines() {
    return List.of();
  }

  /** Returns the tenant, if it came through a wrapper's {@code tenant} view. */
  default Optional<String> tenant() {
    return Optional.empty();
  }
}
