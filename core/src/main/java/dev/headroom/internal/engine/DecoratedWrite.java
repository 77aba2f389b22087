package dev.headroom.internal.engine;

import dev.headroom.Demand;
import dev.headroom.Operation;
import dev.headroom.Write;
import dev.headroom.internal.plan.Command;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A write together with the tenant, note or writer that a view has added. These are part of the
 * write, so that no wrapper can lose them.
 */
public sealed interface DecoratedWrite extends Write {
  Write write();

  /** From a wrapper's tenant view. The view that was made last names the tenant. */
  record InTenant(Write write, String name) implements DecoratedWrite {
    @Override
    public Optional<String> tenant() {
      return write.tenant().or(() -> Optional.of(name));
    }
  }

  /** With a note or a writer. The view that was made last amends first. */
  record Amended(Write write, Consumer<Command> amendment) implements DecoratedWrite {}

  @Override
  default Operation operation() {
    return write().operation();
  }

  @Override
  default String requestId() {
    return write().requestId();
  }

  @Override
  default List<? extends Demand> lines() {
    return write().lines();
  }

  @Override
  default Optional<String> tenant() {
    return write().tenant();
  }
}
