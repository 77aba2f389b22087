package dev.headroom.bench.workloads;

final class Upkeep extends Workload {
  Upkeep() {
    super(
        "upkeep",
        "Import, reconciliation, sweep and purge",
        "The tables are emptied before each turn. The background sweeper is off,"
            + " and the rows to sweep or purge are written by an instance whose clock is a year behind.",
        4.5,
        15);
  }

  @Override
  public void run(Bench bench) throws Exception {
    bench.rounds.compare(
        bench.pace.shortened(5), bench.ofEachBuild(build -> build.subject().upkeep(bench.site)));
  }
}
