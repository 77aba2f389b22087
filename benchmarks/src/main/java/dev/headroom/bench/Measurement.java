package dev.headroom.bench;

import dev.headroom.bench.servers.Setting;
import dev.headroom.bench.workloads.Workload;

/** One workload in one setting. */
record Measurement(Workload workload, Setting setting) {
  String name() {
    return workload.name() + "/" + setting.label();
  }
}
