package dev.headroom.internal.engine;

import dev.headroom.internal.rules.Command;
import dev.headroom.internal.rules.Decision;

/** A way to run a command and wait for its decision: on its own, or joined. */
interface Runner {
  Decision run(String tenant, Command command, long startedNanos);
}
