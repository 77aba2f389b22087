package dev.headroom.internal.plan;

import dev.headroom.Write;
import dev.headroom.Writes;
import dev.headroom.internal.Settings;
import dev.headroom.internal.limits.CallLimitResolver;
import dev.headroom.internal.limits.LimitFunctions;
import dev.headroom.internal.model.Definition;

/**
 * Turns writes into commands without running them. A limit function runs on the thread that asks.
 */
public final class Commands {
  private final Settings settings;
  private final LimitFunctions limits;

  public Commands(Settings settings) {
    this.settings = settings;
    this.limits = new LimitFunctions(settings, Runnable::run);
  }

  public Writes<Command> of(String tenant) {
    return (Write write) ->
        ((Op.OfUser) write)
            .check(
                new Arguments(
                    tenant,
                    settings.clock().instant(),
                    new CallLimitResolver(limits, tenant, System.nanoTime())));
  }

  /** Has calls step aside for the command's limit functions, until one of those has run again. */
  public static void markFunctionsSlow(Command command) {
    ((CallLimitResolver) command.resolver())
        .areSlow(
            command.items().stream()
                .filter(item -> item.counter().definition().amount() instanceof Definition.Lookup)
                .map(item -> new Decision.Question(item, false))
                .toList());
  }
}
