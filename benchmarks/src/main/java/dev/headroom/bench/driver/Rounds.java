package dev.headroom.bench.driver;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;
import org.jspecify.annotations.Nullable;

/** Warms contenders up, then gives each a turn in every round. */
public final class Rounds {
  private final Set<String> only;
  private final @Nullable Path profile;
  private final Consumer<String> progress;
  private final List<Row> rows = new ArrayList<>();
  private Disturbance disturbance = Disturbance.NONE;
  private int retakesLeft;

  /**
   * Prepares the rounds of one measurement.
   *
   * @param only the contenders to admit; empty for all
   * @param profile where to write a JFR recording of the rounds that count
   */
  public Rounds(Set<String> only, @Nullable Path profile, Consumer<String> progress) {
    this.only = only;
    this.profile = profile;
    this.progress = progress;
  }

  /** Warms contenders up with another load than the one that will count. */
  public void warmUp(Pace pace, List<Entry> entries) throws InterruptedException {
    var unused = openAndWarmUp(pace, entries);
  }

  @CanIgnoreReturnValue
  public List<Row> compare(Pace pace, List<Entry> entries) throws Exception {
    List<Runner> runners = openAndWarmUp(pace, entries);
    if (profile == null) {
      measure(pace, runners);
    } else {
      try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
        recording.start();
        measure(pace, runners);
        recording.dump(profile);
      }
    }
    List<Row> compared = new ArrayList<>();
    for (Runner runner : runners) {
      if (runner.hasLeft()) {
        progress.accept("left out   " + runner.row.label() + ", which lacks what it would call");
      } else {
        compared.add(runner.row);
      }
    }
    rows.addAll(compared);
    return compared;
  }

  private List<Runner> openAndWarmUp(Pace pace, List<Entry> entries) throws InterruptedException {
    List<Runner> runners =
        entries.stream()
            .filter(entry -> only.isEmpty() || only.contains(Row.contender(entry.name())))
            .map(Runner::new)
            .toList();
    progress.accept("warming up " + runners.size());
    progress.accept("warmed up; the time cut short " + WarmUp.run(pace, runners).size());
    return runners;
  }

  private void measure(Pace pace, List<Runner> runners) {
    // Bounded, so that a host which always steals does not double the run.
    retakesLeft = pace.rounds() * runners.size() / 4;
    for (int round = 0; round < pace.rounds(); round++) {
      for (int place = 0; place < runners.size(); place++) {
        // Every other round runs backwards, so that nobody always follows the same contender.
        giveTurn(runners.get(round % 2 == 0 ? place : runners.size() - 1 - place), pace);
      }
    }
  }

  private void giveTurn(Runner runner, Pace pace) {
    Runner.Taken taken = runner.take(pace.turn()).orElse(null);
    if (taken == null) {
      return;
    }
    if (taken.disturbance().stealShare() > Disturbance.MAX_STEAL && retakesLeft-- > 0) {
      giveTurn(runner, pace);
      return;
    }
    Row row = runner.row;
    row.rounds().add(taken.sample());
    disturbance = disturbance.plus(taken.disturbance());
    progress.accept(
        String.format(
            Locale.ROOT,
            "round %d/%d  %-48s %,10.2f  %s",
            row.rounds().size(),
            pace.rounds(),
            row.label(),
            taken.sample().get(row.main()),
            row.main().label()));
  }

  public List<Row> rows() {
    return List.copyOf(rows);
  }

  /** Returns what disturbed the turns that count. */
  public Disturbance disturbance() {
    return disturbance;
  }
}
