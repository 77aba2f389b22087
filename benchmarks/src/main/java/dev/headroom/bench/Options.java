package dev.headroom.bench;

import dev.headroom.bench.builds.Build;
import dev.headroom.bench.driver.Pace;
import dev.headroom.bench.network.Network;
import dev.headroom.bench.servers.Disk;
import dev.headroom.bench.servers.Engine;
import dev.headroom.bench.workloads.Field;
import dev.headroom.bench.workloads.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line. */
@Command(
    name = "scripts/bench",
    sortOptions = false,
    description =
        "Measures Headroom beside its rivals, on servers that it starts and stops itself.",
    footer = "%nJAVA_OPTS is passed to the JVM, for a profiler.")
final class Options {
  @Parameters(paramLabel = "WORKLOAD", description = "Default: all of them.")
  List<String> names = new ArrayList<>();

  @Option(names = "--list", description = "Print the workloads.")
  boolean list;

  @Option(
      names = "--disk",
      paramLabel = "delayed|plain",
      description = "delayed adds 0.8 ms to each sync. Default: both.")
  @Nullable Disk disk;

  @Option(names = "--rounds", paramLabel = "N", description = "Default: 5.")
  int rounds = 5;

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "The length of a contender's turn. Default: 0.8.")
  double seconds = 0.8;

  @Option(
      names = "--warmup",
      paramLabel = "S",
      description =
          "The longest warm-up of a contender; it ends once the JIT compiler is quiet. Default: 10.")
  double warmup = 10;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "CONTENDER",
      description = "Named as in the tables.")
  Set<String> only = new LinkedHashSet<>();

  @Option(names = "--no-rivals", description = "Measure only Headroom.")
  boolean noRivals;

  @Option(
      names = "--baseline",
      paramLabel = "COMMIT",
      description =
          "Also measure Headroom as of this commit, and print today's figures divided by its.")
  @Nullable String baseline;

  @Option(
      names = "--network",
      paramLabel = "near|far",
      description = "far adds 0.5 ms to each round trip. Default: near.")
  Network network = Network.NEAR;

  @Option(
      names = "--ledger-rows",
      paramLabel = "N",
      description = "The larger ledger. Default: 5000000.")
  int ledgerRows = 5_000_000;

  @Option(
      names = "--url",
      paramLabel = "JDBC",
      description =
          "Your own server, with credentials. Each contender creates a database (on PostgreSQL, a schema)"
              + " named headroom_bench_*, works only there, and drops it. Redis is still started here.")
  @Nullable String url;

  @Option(names = "--out", paramLabel = "DIR", description = "Default: benchmarks/target/results.")
  @Nullable Path out;

  @Option(names = "--no-build", description = "Run what was built last.")
  boolean noBuild;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Print this.")
  boolean help;

  Pace pace() {
    require(rounds >= 1 && rounds <= 100, "--rounds must be 1 to 100");
    require(seconds >= 0.05 && seconds <= 60, "--seconds must be 0.05 to 60");
    require(warmup >= 0 && warmup <= 600, "--warmup must be 0 to 600");
    require(ledgerRows >= 10, "--ledger-rows must be at least 10");
    return new Pace(
        rounds,
        Duration.ofMillis(Math.round(seconds * 1e3)),
        Duration.ofMillis(Math.round(warmup * 1e3)),
        0);
  }

  Field field() {
    List<Build> builds = new ArrayList<>(List.of(Build.today()));
    if (baseline != null) {
      String classPath = System.getProperty("headroom.baseline", "");
      require(!classPath.isEmpty(), "--baseline works only through scripts/bench, which builds it");
      builds.add(Build.baseline(classPath));
    }
    return new Field(builds, !noRivals, only);
  }

  /** The plain disk goes first: its higher rates warm the JVM sooner. */
  List<Disk> disks() {
    if (url != null) {
      require(disk == null, "--disk cannot change the server behind --url");
      return List.of(Disk.GIVEN);
    }
    require(disk != Disk.GIVEN, "--disk must be delayed or plain");
    return disk == null ? List.of(Disk.PLAIN, Disk.DELAYED) : List.of(disk);
  }

  List<Workload> workloads() {
    if (names.isEmpty()) {
      return Workload.all().stream().filter(this::fitsServer).toList();
    }
    List<Workload> chosen = new ArrayList<>();
    for (String name : names) {
      Workload workload =
          Workload.all().stream()
              .filter(candidate -> candidate.about().name().equals(name))
              .findFirst()
              .orElseThrow(
                  () ->
                      new IllegalArgumentException(
                          "There is no workload " + name + "; see --list"));
      require(fitsServer(workload), name + " needs another kind of server than --url names");
      chosen.add(workload);
    }
    return chosen;
  }

  private boolean fitsServer(Workload workload) {
    return url == null || workload.engine() == Engine.of(url);
  }

  /** Returns a command that repeats this run. It leaves out the URL, which may hold a password. */
  String command() {
    Options defaults = new Options();
    List<String> words = new ArrayList<>(List.of("scripts/bench"));
    words.addAll(names);
    if (disk != null) {
      words.add("--disk " + disk.label());
    }
    if (url != null) {
      words.add("--url JDBC");
    }
    if (baseline != null) {
      words.add("--baseline " + baseline);
    }
    if (noRivals) {
      words.add("--no-rivals");
    }
    if (network == Network.FAR) {
      words.add("--network far");
    }
    addIfChanged(words, "--rounds", rounds, defaults.rounds);
    addIfChanged(words, "--seconds", seconds, defaults.seconds);
    addIfChanged(words, "--warmup", warmup, defaults.warmup);
    addIfChanged(words, "--ledger-rows", ledgerRows, defaults.ledgerRows);
    addIfChanged(words, "--only", String.join(",", only), "");
    return String.join(" ", words);
  }

  private static void addIfChanged(List<String> words, String option, Object value, Object usual) {
    if (!value.equals(usual)) {
      words.add(option + " " + value);
    }
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }
}
