package dev.headroom.bench.workloads;

final class WriteOperations extends Workload {
  WriteOperations() {
    super(
        "writes",
        "Every write, through each interface",
        "One thread makes a few calls of each kind and size."
            + INTERFACES
            + " `async` sends the calls together, so its figure is their total time divided by their number.",
        10,
        20);
  }

  @Override
  public void run(Bench bench) throws Exception {
    bench.rounds.compare(
        bench.pace.shortened(40), bench.ofEachBuild(build -> build.subject().writes(bench.site)));
  }
}
