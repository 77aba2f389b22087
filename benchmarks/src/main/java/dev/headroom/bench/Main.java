package dev.headroom.bench;

import dev.headroom.bench.driver.Pace;
import dev.headroom.bench.network.Network;
import dev.headroom.bench.report.Report;
import dev.headroom.bench.servers.Disk;
import dev.headroom.bench.servers.Servers;
import dev.headroom.bench.servers.Site;
import dev.headroom.bench.workloads.Bench;
import dev.headroom.bench.workloads.Field;
import dev.headroom.bench.workloads.Workload;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;

/**
 * Runs the chosen workloads on each disk, in one JVM. A missed target is reported, not an error.
 */
public final class Main {
  private final Options options;
  private final Pace pace;
  private final Field field;
  private final List<Disk> disks;
  private final List<Workload> workloads;
  private final Path root = Path.of(System.getProperty("headroom.root", "."));
  private final Path out;
  private final long start = System.nanoTime();
  private final Set<String> measured = new LinkedHashSet<>();
  private final List<String> problems = new ArrayList<>();

  private Main(Options options) {
    this.options = options;
    this.pace = options.pace();
    this.field = options.field();
    this.disks = options.disks();
    this.workloads = options.workloads();
    this.out = Objects.requireNonNullElse(options.out, root.resolve("benchmarks/target/results"));
  }

  public static void main(String[] arguments) {
    Options options = new Options();
    CommandLine parser = new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true);
    Main main;
    try {
      parser.parseArgs(arguments);
      main = new Main(options);
    } catch (CommandLine.ParameterException | IllegalArgumentException e) {
      System.err.println("scripts/bench: " + e.getMessage());
      System.exit(2);
      return;
    }
    if (options.help) {
      parser.usage(System.out);
    } else if (options.list) {
      main.list();
    } else {
      System.exit(main.run() ? 0 : 1);
    }
  }

  private void list() {
    for (Workload workload : workloads) {
      System.out.printf(
          "%-14s %6s  %s%n",
          workload.about().name(), clock(estimate(workload)), workload.about().title());
    }
  }

  private double estimate(Workload workload) {
    return workload.about().fixedSeconds()
        + workload.about().turns() * options.rounds * options.seconds;
  }

  private boolean run() {
    double estimate = disks.size() * workloads.stream().mapToDouble(this::estimate).sum();
    progress(
        "With every rival and no baseline, this takes about "
            + clock(estimate)
            + " on two idle cores.");
    for (Disk disk : disks) {
      try (Servers servers = new Servers(root, disk, options.network, options.url)) {
        workloads.forEach(workload -> run(workload, disk, servers));
      }
    }
    options.only.stream()
        .filter(name -> !measured.contains(name))
        .forEach(name -> problems.add("--only names " + name + ", which was not measured"));
    problems.forEach(problem -> progress("FAILED: " + problem));
    if (!measured.isEmpty()) {
      progress("Tables and charts are in " + out);
    }
    return problems.isEmpty();
  }

  private void run(Workload workload, Disk disk, Servers servers) {
    String setting = disk.label() + (options.network == Network.FAR ? "-far" : "");
    String name = workload.about().name() + "-" + setting;
    long began = System.nanoTime();
    progress(name + ": " + workload.about().title());
    try (Site site = new Site(servers, workload.engine())) {
      Bench bench = new Bench(site, pace, field, options.ledgerRows, line -> progress("  " + line));
      workload.run(bench);
      Optional<Report> found = bench.report(workload.about(), disk, options.command());
      if (found.isPresent()) {
        Report report = found.get();
        report.rows().forEach(row -> measured.add(row.name()));
        System.out.printf(
            "%n## %s (%s)%n%n%s%n%n", report.title(), setting, report.write(out, name));
      }
    } catch (Exception e) {
      LoggerFactory.getLogger(Main.class).error("{} failed", name, e);
      problems.add(name + ": " + e.getMessage());
    }
    progress(name + " took " + clock((System.nanoTime() - began) / 1e9));
  }

  private void progress(String line) {
    System.err.println("[" + clock((System.nanoTime() - start) / 1e9) + "] " + line);
  }

  private static String clock(double seconds) {
    long whole = Math.round(seconds);
    return String.format(Locale.ROOT, "%d:%02d", whole / 60, whole % 60);
  }
}
