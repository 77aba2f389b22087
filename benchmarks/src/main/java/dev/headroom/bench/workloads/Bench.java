package dev.headroom.bench.workloads;

import dev.headroom.bench.driver.Audited;
import dev.headroom.bench.driver.ClosedLoop;
import dev.headroom.bench.driver.Entry;
import dev.headroom.bench.driver.Pace;
import dev.headroom.bench.driver.Rounds;
import dev.headroom.bench.driver.Row;
import dev.headroom.bench.driver.Turn;
import dev.headroom.bench.report.Hardware;
import dev.headroom.bench.report.Report;
import dev.headroom.bench.report.Target;
import dev.headroom.bench.rivals.Rival;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.servers.Disk;
import dev.headroom.bench.servers.Site;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One run of a workload on one disk: what it measures with, and what it has found. */
public final class Bench {
  final Site site;
  final Rounds rounds;
  final Pace pace;
  final int ledgerRows;
  private final List<Target> targets = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final Set<Rival> rivals = new LinkedHashSet<>();
  private final Map<Rival, Audited> opened = new HashMap<>();
  private final Consumer<String> progress;

  public Bench(Site site, Pace pace, Set<String> only, int ledgerRows, Consumer<String> progress) {
    this.site = site;
    this.pace = pace;
    this.rounds = new Rounds(only, progress);
    this.ledgerRows = ledgerRows;
    this.progress = progress;
  }

  /** Enters a rival, whose description then appears on the page. */
  Entry entry(String group, Rival rival, Callable<Turn> opener) {
    if (rounds.admits(rival.name())) {
      rivals.add(rival);
    }
    return new Entry(group, rival.name(), opener);
  }

  /** Enters rivals for blocking callers that each take one unit of a random item. */
  List<Entry> blocking(Shelf shelf, int callers, Rival... entrants) {
    return blocking("", shelf, callers, entrants);
  }

  /** Returns the rival on one counter, opened once for all the cases of the workload. */
  Audited oneCounter(Rival rival) throws Exception {
    Audited target = opened.get(rival);
    if (target == null) {
      target = Audited.open(rival, site, Shelf.ample(1));
      opened.put(rival, target);
    }
    return target;
  }

  List<Entry> blocking(String group, Shelf shelf, int callers, Rival... entrants) {
    return Stream.of(entrants)
        .map(
            rival ->
                entry(
                    group,
                    rival,
                    () -> ClosedLoop.blocking(Audited.open(rival, site, shelf), callers)))
        .toList();
  }

  void compare(List<Entry> entries) throws Exception {
    rounds.compare(pace, entries);
  }

  /** Sets a target for the ratio of two medians. It is left out unless both were measured. */
  void target(Rival subject, double times, Rival rival) {
    target("", subject.name(), times, rival.name());
  }

  void target(String group, String subject, double times, String rival) {
    String label = (group.isEmpty() ? "" : group + ": ") + subject + " to " + rival;
    row(group, subject)
        .flatMap(ours -> row(group, rival).map(theirs -> ours.median() / theirs.median()))
        .ifPresent(ratio -> target(new Target(label, ratio, times)));
  }

  void target(Target target) {
    targets.add(target);
  }

  Optional<Row> row(String group, String name) {
    return rounds.rows().stream()
        .filter(r -> r.group().equals(group) && r.name().equals(name))
        .findFirst();
  }

  void note(String sentence) {
    notes.add(sentence);
  }

  void progress(String line) {
    progress.accept(line);
  }

  /** Returns what was found; empty if {@code --only} left nobody in. */
  public Optional<Report> report(Workload.About about, Disk disk, String command)
      throws IOException, SQLException {
    if (rounds.rows().isEmpty()) {
      return Optional.empty();
    }
    String method =
        String.format(
            Locale.ROOT,
            "Measured with `%s` on %s, against %s%s. Figures are medians over the rounds (%d), in which the"
                + " contenders take turns; the totals were verified after each turn. Each contender has"
                + " random ids and, for SQL, a HikariCP pool of 20 with default driver settings. After"
                + " the warm-up, the JIT compiler worked for %.0f%% of the time.",
            command,
            Hardware.describe(),
            site.serverVersion(),
            disk == Disk.GIVEN ? "" : " on the same cores, with full durability",
            pace.rounds(),
            100 * rounds.compilerShare());
    return Optional.of(
        new Report(
            about.title(),
            about.description(),
            disk,
            rounds.rows(),
            targets,
            notes,
            List.copyOf(rivals),
            method));
  }
}
