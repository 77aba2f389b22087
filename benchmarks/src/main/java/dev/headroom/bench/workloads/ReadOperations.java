package dev.headroom.bench.workloads;

final class ReadOperations extends Workload {
  ReadOperations() {
    super(
        "reads",
        "Every read, through each interface",
        "One thread repeats each read and checks what it returns." + INTERFACES,
        3.2,
        14);
  }

  @Override
  public void run(Bench bench) throws Exception {
    bench.rounds.compare(
        bench.pace.shortened(25), bench.ofEachBuild(build -> build.subject().reads(bench.site)));
  }
}
