package dev.headroom.bench.workloads;

import dev.headroom.bench.builds.Build;
import dev.headroom.bench.builds.Node;
import dev.headroom.bench.builds.Subject;
import dev.headroom.bench.driver.Audited;
import dev.headroom.bench.driver.Entry;
import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Sample;
import dev.headroom.bench.report.Target;
import dev.headroom.bench.rivals.Recipe;
import dev.headroom.bench.rivals.Shelf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

final class Processes extends Workload {
  private static final int PROCESSES = 3;
  private static final Metric SMALLEST = new Metric("Smallest share, %");
  private static final String SHARED = "headroom-3x21";
  private static final String EACH = "headroom-3x64";

  Processes() {
    super(
        "processes",
        "Three processes on one counter",
        "Three JVMs, each with its own Headroom and pool, take one unit at a time of the same counter, with"
            + " 21 or 64 blocking callers each. The recipe has 64 callers in one JVM, since its row lock sets its"
            + " pace. A process counts as starved below half of an even share.",
        3.7,
        35);
  }

  @Override
  public void run(Bench bench) throws Exception {
    List<Entry> entries = new ArrayList<>();
    if (bench.rounds.admits(SHARED) || bench.rounds.admits(EACH)) {
      entries.addAll(bench.ofEachBuild(build -> startNodes(bench, build)));
    }
    entries.addAll(bench.blocking(Shelf.ample(1), CALLERS, Recipe.PLAIN));
    bench.rounds.compare(bench.pace.withLongerWarmup(PROCESSES), entries);
    for (String name : List.of(SHARED, EACH)) {
      bench.target("", name, 20, Recipe.PLAIN.name());
      bench
          .row("", name)
          .map(row -> row.min(SMALLEST) * PROCESSES / 100)
          .ifPresent(
              share -> bench.target(new Target(name + ": worst share to an even one", share, 0.5)));
    }
  }

  private static List<Entry> startNodes(Bench bench, Build build) throws Exception {
    Shelf shelf = Shelf.ample(1);
    Subject.Installed counters = build.subject().onItsOwn(bench.site, shelf);
    Audited audit = new Audited(counters, shelf, Audited.anyItem(shelf));
    List<Node> nodes = new ArrayList<>();
    while (nodes.size() < PROCESSES) {
      nodes.add(bench.site.own(new Node(build, counters.database())));
    }
    for (Node node : nodes) {
      node.awaitReady();
    }
    return List.of(
        new Entry("", SHARED, () -> length -> together(nodes, CALLERS / PROCESSES, length, audit)),
        new Entry("", EACH, () -> length -> together(nodes, CALLERS, length, audit)));
  }

  private static Sample together(List<Node> nodes, int callers, Duration length, Audited audit)
      throws Exception {
    nodes.forEach(node -> node.begin(callers, length));
    Sample sample = new Sample();
    double[] rates = new double[nodes.size()];
    for (int i = 0; i < rates.length; i++) {
      Node.Result result = nodes.get(i).result();
      rates[i] = result.rate();
      audit.appliedElsewhere(result.applied());
      sample.compilingElsewhere(result.compilingMillis());
    }
    audit.verify();
    double total = Arrays.stream(rates).sum();
    sample.put(Metric.RATE, total);
    for (int i = 0; i < rates.length; i++) {
      sample.put(new Metric("Process " + (i + 1) + ", %"), 100 * rates[i] / Math.max(1, total));
    }
    return sample.put(
        SMALLEST, 100 * Arrays.stream(rates).min().orElseThrow() / Math.max(1, total));
  }
}
