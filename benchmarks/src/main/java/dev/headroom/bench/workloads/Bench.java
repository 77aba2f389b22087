package dev.headroom.bench.workloads;

import dev.headroom.bench.builds.Build;
import dev.headroom.bench.builds.Usage;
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
import dev.headroom.bench.rivals.Contender;
import dev.headroom.bench.rivals.Rival;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.servers.Disk;
import dev.headroom.bench.servers.Site;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One run of a workload on one disk: what it measures with, and what it has found. */
public final class Bench {
  final Site site;
  final Rounds rounds;
  final Pace pace;
  final int ledgerRows;
  private final Field field;
  private final List<Target> targets = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final Map<String, Rival> rivals = new LinkedHashMap<>();
  private final Map<String, Audited> opened = new HashMap<>();
  private final Consumer<String> progress;

  public Bench(Site site, Pace pace, Field field, int ledgerRows, Consumer<String> progress) {
    this.site = site;
    this.field = field;
    this.pace = pace;
    this.rounds = new Rounds(field.only(), progress);
    this.ledgerRows = ledgerRows;
    this.progress = progress;
  }

  /**
   * Returns who competes for these contenders: each build of Headroom, and the rivals if wanted.
   */
  List<Rival> field(Contender... contenders) {
    return Stream.of(contenders).flatMap(field::entrants).toList();
  }

  /** The same cases, in the same order, for any build. */
  interface Cases {
    List<Entry> of(Build build) throws Exception;
  }

  /** Enters each case for each build, side by side, so that a case's turns follow one another. */
  List<Entry> ofEachBuild(Cases cases) throws Exception {
    List<Entry> entries = new ArrayList<>();
    int entered = 0;
    for (Build build : field.builds()) {
      int place = entered++;
      for (Entry entry : cases.of(build)) {
        entries.add(place, new Entry(entry.group(), build.name(entry.name()), entry.opener()));
        place += entered;
      }
    }
    return entries;
  }

  /** Enters a rival, whose description then appears on the page. */
  Entry entry(String group, Rival rival, Callable<Turn> opener) {
    if (rounds.admits(rival.name())) {
      rivals.putIfAbsent(Row.contender(rival.name()), rival);
    }
    return new Entry(group, rival.name(), opener);
  }

  /** Enters rivals for blocking callers that each take one unit of a random item. */
  List<Entry> blocking(Shelf shelf, int callers, Contender... entrants) {
    return blocking("", shelf, callers, entrants);
  }

  /** Returns the rival on one counter, opened once for all the cases of the workload. */
  Audited oneCounter(Rival rival) throws Exception {
    Audited target = opened.get(rival.name());
    if (target == null) {
      target = Audited.open(rival, site, Shelf.ample(1));
      opened.put(rival.name(), target);
    }
    return target;
  }

  List<Entry> blocking(String group, Shelf shelf, int callers, Contender... entrants) {
    return field(entrants).stream()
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
  void target(Usage subject, double times, Contender rival) {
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
            about.description() + site.servers().network().sentence(),
            disk,
            rounds.rows(),
            targets,
            notes,
            List.copyOf(rivals.values()),
            method));
  }
}
