package dev.headroom.bench.workloads;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.Entry;
import dev.headroom.bench.rivals.Shelf;
import java.util.ArrayList;
import java.util.List;

final class Starter extends Workload {
  private static final String OWN = "on its own";
  private static final String JOINED = "joined";

  Starter() {
    super(
        "spring",
        "The Spring starter beside the plain API, 64 blocking callers",
        "On its own, every request takes the same counter. Joined, it takes one of 1,000, so that the"
            + " processor sets the pace and a row lock does not hide the starter's cost.",
        4.6,
        16);
  }

  @Override
  public void run(Bench bench) throws Exception {
    List<Entry> entries = new ArrayList<>();
    entries.addAll(bench.blocking(OWN, Shelf.ample(1), CALLERS, Usage.OWN, Usage.SPRING));
    entries.addAll(
        bench.blocking(JOINED, Shelf.ample(1_000), CALLERS, Usage.JOINED, Usage.SPRING_JOINED));
    bench.compare(entries);
    bench.target(OWN, Usage.SPRING.name(), 0.9, Usage.OWN.name());
    bench.target(JOINED, Usage.SPRING_JOINED.name(), 0.9, Usage.JOINED.name());
  }
}
