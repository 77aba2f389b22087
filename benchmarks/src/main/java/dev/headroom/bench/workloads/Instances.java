package dev.headroom.bench.workloads;

import static dev.headroom.bench.servers.Setting.FAR;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.rivals.Bucket4j;
import dev.headroom.bench.rivals.Recipe;
import dev.headroom.bench.rivals.Shelf;

/** Instances of an application that share one counter, and nothing else but their JVM. */
final class Instances extends Workload {
  private static final int INSTANCES = 8;

  Instances() {
    super("instances", "8 instances on one counter, 256 blocking callers in all", FAR);
  }

  @Override
  public void run(Bench bench) throws Exception {
    Shelf shelf = Shelf.ample(1);
    bench.enterInstances(shelf, INSTANCES, Usage.OWN, Usage.CONSUME, Bucket4j.BATCHED);
    // Its row lock sets its pace, however many instances wait for it.
    bench.enterBlocking("", shelf, CALLERS, Recipe.PLAIN);
    bench.compare();
    bench.target(FAR, 1.1, Usage.OWN, Bucket4j.BATCHED);
  }
}
