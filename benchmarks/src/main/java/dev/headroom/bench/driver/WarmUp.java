package dev.headroom.bench.driver;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives turns that do not count, until the JIT compiler has little left to do. */
final class WarmUp {
  private static final Duration TURN = Duration.ofMillis(400);
  private static final Duration PAUSE = Duration.ofMillis(40);
  private static final int MAX_PAUSES = 40;
  private static final double QUIET_COMPILER = 0.1;

  private WarmUp() {}

  /** Returns those that the time cut short. All who are still cold get a turn in each round. */
  static List<Runner> run(Pace pace, List<Runner> runners) throws InterruptedException {
    Duration length = Collections.min(List.of(TURN, pace.turn()));
    long start = System.nanoTime();
    Map<Runner, Long> calls = new HashMap<>();
    List<Runner> cold = new ArrayList<>(runners);
    while (!cold.isEmpty() && System.nanoTime() - start < pace.warmup().toNanos()) {
      for (Runner runner : List.copyOf(cold)) {
        Runner.Taken taken = runner.take(length).orElse(null);
        boolean hadBacklog = length.compareTo(PAUSE) > 0 && letCompilerCatchUp();
        if (taken == null
            || (calls.merge(runner, taken.sample().calls(), Long::sum) >= pace.warmupCalls()
                && !hadBacklog
                && taken.disturbance().compilerShare() < QUIET_COMPILER)) {
          cold.remove(runner);
        }
      }
    }
    return cold;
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
}
