package dev.headroom.bench;

import static java.util.stream.Collectors.joining;

import dev.headroom.bench.driver.Disturbance;
import dev.headroom.bench.driver.Pace;
import dev.headroom.bench.report.Conditions;
import dev.headroom.bench.report.Pages;
import dev.headroom.bench.report.Result;
import dev.headroom.bench.report.Tables;
import dev.headroom.bench.servers.Servers;
import dev.headroom.bench.servers.Setting;
import dev.headroom.bench.servers.Site;
import dev.headroom.bench.workloads.Bench;
import dev.headroom.bench.workloads.Field;
import dev.headroom.bench.workloads.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;

/**
 * Runs the chosen measurements in one JVM. A target that is not reached is reported, not an error.
 */
public final class Main {
  private final Options options;
  private final Pace pace;
  private final Field field;
  private final List<Measurement> measurements;
  private final Path root = Path.of(System.getProperty("headroom.root", "."));
  private final long start = System.nanoTime();
  private final Set<String> measured = new HashSet<>();
  private final List<String> summary = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();

  private Main(Options options) {
    this.options = options;
    this.pace = options.pace();
    this.field = options.field();
    this.measurements = options.measurements();
  }

  public static void main(String[] arguments) throws IOException {
    Options options = new Options();
    CommandLine parser = new CommandLine(options);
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
      list(Workload.usual());
      System.out.printf("%nOnly when named:%n");
      list(Workload.large());
    } else if (options.redraw) {
      new Pages(main.root).redraw();
    } else {
      System.exit(main.run() ? 0 : 1);
    }
  }

  private static void list(List<Workload> workloads) {
    for (Workload workload : workloads) {
      String settings = workload.settings().stream().map(Setting::label).collect(joining(" "));
      System.out.printf("%-17s %-24s %s%n", workload.name(), settings, workload.title());
    }
  }

  private boolean run() {
    try (Servers servers = new Servers(root, options.url, options.keep)) {
      measurements.forEach(measurement -> run(measurement, servers));
    }
    options.only.stream()
        .filter(name -> !measured.contains(name))
        .forEach(name -> problems.add("--only names " + name + ", which was not measured"));
    summary.forEach(System.out::println);
    problems.forEach(problem -> progress("FAILED: " + problem));
    return problems.isEmpty();
  }

  private void run(Measurement measurement, Servers servers) {
    String name = measurement.name();
    long began = System.nanoTime();
    progress(name + ": " + measurement.workload().title());
    try (Site site = new Site(servers, measurement.setting())) {
      Bench bench =
          new Bench(
              site, pace, options.scale, field, options.profile, line -> progress("  " + line));
      measurement.workload().run(bench);
      Result result = bench.result(measurement.workload());
      if (!result.rows().isEmpty()) {
        report(result);
      }
      // The targets are for the delayed disk, which a given server does not have.
      if (options.url == null) {
        bench.targets().forEach(target -> summary.add(name + ", " + target));
      }
    } catch (Exception e) {
      LoggerFactory.getLogger(Main.class).error("{} failed", name, e);
      problems.add(name + ": " + e.getMessage());
    }
    progress(name + " took " + clock(System.nanoTime() - began));
  }

  private void report(Result result) throws IOException {
    result.rows().forEach(row -> measured.add(row.name()));
    Conditions conditions = result.conditions();
    System.out.printf(
        Locale.ROOT,
        "%n## %s: %s%n%n%s%n%nSteal %.1f%%, JIT compiler %.0f%%.%n%n",
        result.name(),
        result.title(),
        Tables.withBaseline(result),
        100 * conditions.steal(),
        100 * conditions.compiler());
    if (conditions.steal() > Disturbance.MAX_STEAL) {
      summary.add(result.name() + " was DISTURBED by the hypervisor; run it again");
    }
    if (options.publish) {
      new Pages(root).publish(result);
    }
  }

  private void progress(String line) {
    System.err.println("[" + clock(System.nanoTime() - start) + "] " + line);
  }

  private static String clock(long nanos) {
    long seconds = Math.round(nanos / 1e9);
    return String.format(Locale.ROOT, "%d:%02d", seconds / 60, seconds % 60);
  }
}
