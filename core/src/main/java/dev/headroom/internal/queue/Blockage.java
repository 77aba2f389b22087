package dev.headroom.internal.queue;

import dev.headroom.spi.Key;
import java.util.ArrayList;
import java.util.List;

/** A counter or id that someone else holds, and the calls that are set aside until it is free. */
final class Blockage {
  final TenantQueue queue;
  final Key key;

  /** Guarded by the scheduler's lock. */
  final List<Call> calls = new ArrayList<>();

  Blockage(TenantQueue queue, Key key) {
    this.queue = queue;
    this.key = key;
  }
}
