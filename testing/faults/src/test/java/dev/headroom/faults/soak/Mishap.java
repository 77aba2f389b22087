package dev.headroom.faults.soak;

import dev.headroom.faults.FaultyProxy;
import dev.headroom.faults.FaultyProxy.Fault;
import dev.headroom.faults.Server;
import dev.headroom.faults.Waits;
import java.io.IOException;

/** The faults of a soak. Each has happened by the time that {@link #strike} returns. */
enum Mishap {
  KILL_APPLICATION,
  KILL_SERVER,
  CUT_AFTER_COMMIT,
  CUT_BEFORE_COMMIT,
  LATE_COMMIT,
  SILENT_AFTER_COMMIT,
  SILENT_BEFORE_COMMIT,
  SILENT_MID_STATEMENT,
  ALL_CONNECTIONS_SILENT,
  /** A commit loses its answer, and the server stays out of reach past the callers' deadline. */
  OUTAGE_AFTER_COMMIT,
  JOINED_CUT_AFTER_COMMIT,
  JOINED_SILENT_BEFORE_COMMIT;

  void strike(Node node) throws IOException {
    switch (this) {
      case KILL_APPLICATION -> {
        node.kill();
        node.start();
      }
      case KILL_SERVER -> Server.INSTANCE.server().restart();
      case OUTAGE_AFTER_COMMIT -> {
        node.own.armOutage(Fault.CUT_AFTER_COMMIT);
        Waits.until(this + " happens", node.own::hasFired);
        Waits.pause(node.profile.timeout());
        node.own.heal();
      }
      case ALL_CONNECTIONS_SILENT -> node.own.silenceAll();
      case JOINED_CUT_AFTER_COMMIT -> fire(node.joined, Fault.CUT_AFTER_COMMIT);
      case JOINED_SILENT_BEFORE_COMMIT -> fire(node.joined, Fault.SILENT_BEFORE_COMMIT);
      default -> fire(node.own, Fault.valueOf(name()));
    }
  }

  private void fire(FaultyProxy proxy, Fault fault) {
    proxy.arm(fault);
    Waits.until(this + " happens", proxy::hasFired);
  }
}
