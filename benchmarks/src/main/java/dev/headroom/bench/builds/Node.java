package dev.headroom.bench.builds;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.bench.driver.Callers;
import dev.headroom.bench.driver.ClosedLoop;
import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Rounds;
import dev.headroom.bench.driver.Sample;
import dev.headroom.bench.servers.Sandbox;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** Another JVM that runs Headroom on the same tables, and makes load when it is told to. */
public final class Node implements AutoCloseable {
  /** What a node did in one turn. */
  public record Result(double rate, long applied, long compilingMillis) {}

  private final Process process;
  private final PrintWriter commands;
  private final BufferedReader results;

  public Node(Build build, Sandbox database) throws IOException {
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    words.addAll(List.of("-cp", System.getProperty("java.class.path"), Node.class.getName()));
    process = new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    commands = new PrintWriter(process.outputWriter(UTF_8), true);
    results = process.inputReader(UTF_8);
    // On the command line, other users of the machine could read the password.
    commands.println(build.classPath());
    commands.println(database.url());
    commands.println(database.name());
  }

  public void awaitReady() throws IOException {
    reply();
  }

  public void begin(int callers, Duration length) {
    commands.println(callers + " " + length);
  }

  public Result result() throws IOException {
    String[] words = reply().split(" ", -1);
    return new Result(
        Double.parseDouble(words[1]), Long.parseLong(words[2]), Long.parseLong(words[3]));
  }

  /** Skips what a profiler may print. */
  @CanIgnoreReturnValue
  private String reply() throws IOException {
    for (String line = results.readLine(); line != null; line = results.readLine()) {
      if (line.startsWith("node")) {
        return line;
      }
    }
    throw new IOException("Process " + process.pid() + " ended early");
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }

  /** The node itself. It ends when its input does. */
  public static void main(String[] arguments) throws Exception {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    Subject subject = BuildLoader.subjectOn(input.readLine());
    try (HikariDataSource pool = Sandbox.pool(input.readLine(), input.readLine());
        Subject.Peer peer = subject.peer(pool)) {
      System.out.println("node ready");
      for (String line = input.readLine(); line != null; line = input.readLine()) {
        String[] words = line.split(" ", -1);
        long compiledBefore = Rounds.compilerMillis();
        LongAdder applied = new LongAdder();
        Callers.Task request =
            () -> {
              peer.run();
              applied.increment();
            };
        Sample sample =
            ClosedLoop.run(
                request,
                Integer.parseInt(words[0]),
                applied::sum,
                applied::sum,
                Duration.parse(words[1]));
        long compiled = Rounds.compilerMillis() - compiledBefore;
        System.out.println(
            "node " + sample.get(Metric.RATE) + " " + applied.sum() + " " + compiled);
      }
    }
  }
}
