package dev.headroom.faults.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.faults.FaultyProxy;
import dev.headroom.faults.Waits;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** An {@link Application} as the test sees it: a process behind two proxies. */
final class Node implements AutoCloseable {
  /** How an application is set up, and how many asynchronous calls it keeps in flight. */
  record Profile(Application.Setup setup, Duration timeout, int inFlight) {}

  final Profile profile;

  /** Carries the transactions that Headroom runs on its own. */
  final FaultyProxy own;

  /** Carries the application's transactions, which calls join. */
  final FaultyProxy joined;

  /** One for each life. */
  final List<Path> journals = new ArrayList<>();

  /** What it has read of the feed, in all its lives. */
  final Path feed;

  private final Path prefix;
  private final Duration clockOffset;
  private final AtomicLong verdicts = new AtomicLong();
  private Process process;

  Node(Path prefix, Profile profile, Duration clockOffset, String url) {
    this.prefix = prefix;
    this.feed = Path.of(prefix + ".feed");
    this.profile = profile;
    this.clockOffset = clockOffset;
    this.own = new FaultyProxy(url);
    this.joined = new FaultyProxy(url);
  }

  void start() throws IOException {
    Path journal = Path.of(prefix + "." + journals.size());
    journals.add(journal);
    Process started =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                // The processes are short-lived, and share few cores.
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                // The JVM's own warnings would otherwise be mixed with the counts.
                "-Xlog:disable",
                "-cp",
                System.getProperty("java.class.path"),
                Application.class.getName(),
                journal.toString(),
                profile.setup.name(),
                profile.timeout.toString(),
                clockOffset.toString(),
                own.url(),
                joined.url(),
                Integer.toString(profile.inFlight),
                feed.toString())
            .redirectError(Path.of(journal + ".log").toFile())
            .start();
    process = started;
    new Thread(() -> countVerdicts(started)).start();
  }

  private void countVerdicts(Process of) {
    try {
      long last = 0;
      for (String line; (line = of.inputReader(UTF_8).readLine()) != null; ) {
        long count = Long.parseLong(line);
        verdicts.addAndGet(count - last);
        last = count;
      }
    } catch (IOException e) {
      // A kill closes the stream.
    }
  }

  long verdicts() {
    return verdicts.get();
  }

  /** Waits until the process, as it is, has had new verdicts. */
  void awaitProgress() {
    // More than can be on their way from before.
    long enough = verdicts() + profile.inFlight + 100;
    Waits.until(prefix + " gets verdicts", () -> verdicts() >= enough || !process.isAlive());
    if (!process.isAlive()) {
      throw new AssertionError(prefix + " died; see its log");
    }
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  void askToStop() throws IOException {
    process.getOutputStream().close();
  }

  void awaitExit() {
    Waits.until(prefix + " ends", () -> !process.isAlive());
    if (process.exitValue() != 0) {
      throw new AssertionError(prefix + " failed; see its log");
    }
  }

  @Override
  public void close() {
    if (process != null) {
      kill();
    }
    own.close();
    joined.close();
  }
}
