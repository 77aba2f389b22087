package dev.headroom.bench.driver;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;

/** Warms contenders up, then gives each a turn in every round. */
public final class Rounds {
  private static final Duration PAUSE = Duration.ofMillis(50);
  private static final int MAX_PAUSES = 40;
  private static final Duration WARMUP_TURN = Duration.ofMillis(500);
  private static final double QUIET_COMPILER = 0.1;

  private final Set<String> only;
  private final Consumer<String> progress;
  private final List<Row> rows = new ArrayList<>();
  private final Effort measured = new Effort();

  /** An empty {@code only} admits every contender. */
  public Rounds(Set<String> only, Consumer<String> progress) {
    this.only = only;
    this.progress = progress;
  }

  public boolean admits(String name) {
    return only.isEmpty() || only.contains(Row.contender(name));
  }

  @CanIgnoreReturnValue
  public List<Row> compare(Pace pace, List<Entry> entries) throws Exception {
    List<Row> compared = new ArrayList<>();
    List<Turn> turns = new ArrayList<>();
    for (Entry entry : entries) {
      if (admits(entry.name())) {
        turns.add(entry.opener().call());
        compared.add(new Row(entry.group(), entry.name(), new ArrayList<>()));
      }
    }
    for (int i = 0; i < turns.size(); i++) {
      warmUp(label(compared.get(i)), turns.get(i), pace);
    }
    for (int round = 0; round < pace.rounds(); round++) {
      for (int place = 0; place < turns.size(); place++) {
        // Every other round runs backwards, so that nobody always follows the same contender.
        int i = round % 2 == 0 ? place : turns.size() - 1 - place;
        Row row = compared.get(i);
        row.rounds().add(measured.take(label(row), turns.get(i), pace.turn()));
        double value = row.rounds().get(round).get(row.main());
        progress.accept(
            String.format(
                Locale.ROOT,
                "round %d/%d  %-48s %,10.2f  %s",
                round + 1,
                pace.rounds(),
                label(row),
                value,
                row.main().label()));
      }
    }
    rows.addAll(compared);
    return compared;
  }

  /** Gives turns that do not count, until the JIT compiler has little left to do. */
  public void warmUp(String label, Turn turn, Pace pace) throws Exception {
    Duration length = Collections.min(List.of(WARMUP_TURN, pace.turn()));
    long start = System.nanoTime();
    long calls = 0;
    int quietTurns = 0;
    boolean warm = false;
    while (!warm && System.nanoTime() - start < pace.warmup().toNanos()) {
      Effort effort = new Effort();
      calls += effort.take(label, turn, length).calls();
      boolean hadBacklog = letCompilerCatchUp();
      quietTurns = hadBacklog || effort.compilerShare() >= QUIET_COMPILER ? 0 : quietTurns + 1;
      warm = calls >= pace.warmupCalls() && quietTurns >= 2;
    }
    progress.accept(
        String.format(
            Locale.ROOT,
            "warm-up    %-48s %10.1f  s%s",
            label,
            (System.nanoTime() - start) / 1e9,
            warm ? "" : ", cut short"));
  }

  /**
   * Among dozens of busy threads the compiler gets little processor time, and its queue would last
   * for minutes. So the callers pause until this process is idle. Returns whether it was not.
   */
  private static boolean letCompilerCatchUp() throws InterruptedException {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    int busyPauses = 0;
    for (; busyPauses < MAX_PAUSES; busyPauses++) {
      long before = system.getProcessCpuTime();
      Thread.sleep(PAUSE.toMillis());
      if (system.getProcessCpuTime() - before < PAUSE.toNanos() / 2) {
        break;
      }
    }
    return busyPauses > 0;
  }

  private static String label(Row row) {
    return row.group().isEmpty() ? row.name() : row.group() + ": " + row.name();
  }

  public List<Row> rows() {
    return List.copyOf(rows);
  }

  /** Returns the JIT compiler's time as a share of the time of the rounds that count. */
  public double compilerShare() {
    return measured.compilerShare();
  }

  public static long compilerMillis() {
    return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
  }

  /** The time that turns took, and how much the compiler worked meanwhile. */
  private static final class Effort {
    private long nanos;
    private long compilingMillis;

    Sample take(String label, Turn turn, Duration length) {
      long start = System.nanoTime();
      long compiledBefore = compilerMillis();
      try {
        Sample sample = turn.take(length);
        nanos += System.nanoTime() - start;
        compilingMillis += compilerMillis() - compiledBefore + sample.compilingElsewhere();
        return sample;
      } catch (Exception e) {
        throw new IllegalStateException(label + " failed", e);
      }
    }

    double compilerShare() {
      return compilingMillis * 1e6 / Math.max(1, nanos);
    }
  }
}
