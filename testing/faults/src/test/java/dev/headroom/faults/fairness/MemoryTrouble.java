package dev.headroom.faults.fairness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.faults.fairness.HeapProbe.Load;
import dev.headroom.jdbi.JdbiHeadroom;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** Trouble from the size of what is stored. This prepares the data for a {@link HeapProbe}. */
final class MemoryTrouble {
  private static final int ROLLING_SLOTS = 100;

  private MemoryTrouble() {}

  static void cachedWindows(Stage stage) throws Exception {
    Counter original = HeapProbe.ROLLING.counter(Copies.ORIGINAL);
    Duration slot = HeapProbe.ROLLING_LENGTH.dividedBy(ROLLING_SLOTS);
    AtomicReference<Instant> then = new AtomicReference<>();
    InstantSource time = then::get;
    Instant now = Instant.now();
    then.set(now);
    try (JdbiHeadroom past =
        JdbiHeadroom.builder(stage.stranger.url)
            .clock(time.withZone(ZoneOffset.UTC))
            .sweeper(false)
            .build()) {
      for (int ago = ROLLING_SLOTS - 1; ago >= 0; ago--) {
        then.set(now.minus(slot.multipliedBy(ago)));
        past.deduct("use-" + ago, original.line(1)).orThrow();
      }
    }
    Copies.make(stage.stranger.url, original, HeapProbe.WINDOWS);
    assertThat(stage.headroom.balance(HeapProbe.ROLLING.counter("0")).used())
        .isEqualByComparingTo(Integer.toString(ROLLING_SLOTS));
    probe(stage, Load.CACHED_WINDOWS);
  }

  static void cachedLots(Stage stage) throws Exception {
    stockLots(stage, HeapProbe.ITEMS_WITH_LOTS, 175);
    probe(stage, Load.CACHED_LOTS);
  }

  /** One call that names as many counters as a call may, with a year of daily lots in each. */
  static Scenario.Script wideCall(Load call) {
    return stage -> {
      stockLots(stage, HeapProbe.WIDE, HeapProbe.WIDE_LOTS);
      probe(stage, call);
    };
  }

  private static void stockLots(Stage stage, int items, int lots) throws SQLException {
    Headroom node = stage.stranger.headroom;
    Counter original = HeapProbe.STOCK.counter(Copies.ORIGINAL);
    Instant now = Instant.now();
    IntStream.rangeClosed(1, lots)
        .mapToObj(
            day ->
                node.async()
                    .restock(
                        "lot-" + day,
                        original.line(HeapProbe.UNITS_A_LOT),
                        now.plus(Duration.ofDays(day))))
        .toList()
        .forEach(delivery -> delivery.join().orThrow());
    Copies.make(stage.stranger.url, original, items);
    assertThat(node.lots(HeapProbe.STOCK.counter("0"))).hasSize(lots);
  }

  static void probe(Stage stage, Load load) throws IOException, InterruptedException {
    Path output = Files.createTempFile("heap-probe", ".log");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                // Running out must fail the scenario, even if the error is caught.
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                HeapProbe.class.getName(),
                load.name(),
                stage.stranger.url)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      int exit = process.waitFor();
      List<String> lines = Files.readAllLines(output, UTF_8);
      stage.remark(lines.isEmpty() ? "" : lines.get(lines.size() - 1));
      stage.softly.assertThat(exit).as("exit code after %s", String.join("\n", lines)).isZero();
    } finally {
      process.destroyForcibly();
      Files.delete(output);
    }
  }
}
