package dev.headroom.internal.plan;

import dev.headroom.Write;
import dev.headroom.Writes;
import dev.headroom.internal.Settings;
import dev.headroom.internal.limits.CallQuotes;
import dev.headroom.internal.limits.LimitFunctions;

/** Turns writes into commands without running them. Their limits must need no function. */
public final class Commands {
  private final Settings settings;
  private final LimitFunctions limits;

  public Commands(Settings settings) {
    this.settings = settings;
    this.limits = new LimitFunctions(settings);
  }

  public Writes<Command> of(String tenant) {
    return (Write write) ->
        ((Op.OfUser) write)
            .check(
                new Arguments(
                    tenant, settings.clock().instant(), new CallQuotes(limits, tenant, 0)));
  }
}
