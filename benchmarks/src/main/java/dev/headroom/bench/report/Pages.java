package dev.headroom.bench.report;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps the figures in docs/benchmarks.md and docs/benchmarks current. A page marks each part that
 * is written here: {@code <!-- table checkout -->}, {@code <!-- chart checkout/near -->}, {@code
 * <!-- losses -->} or {@code <!-- conditions -->}, up to the next {@code <!-- end -->}.
 */
public final class Pages {
  private static final Pattern PART =
      Pattern.compile(
          "(<!-- (table|chart|losses|conditions) ?(\\S*) -->).*?<!-- end -->", Pattern.DOTALL);

  private final Path docs;
  private final Path folder;
  private final Path file;

  public Pages(Path root) {
    this.docs = root.resolve("docs");
    this.folder = docs.resolve("benchmarks");
    this.file = root.resolve("benchmarks/results.tsv");
  }

  /** Replaces the figures of this workload and setting, and keeps all others. */
  public void publish(Result result) throws IOException {
    Results results = new Results(file);
    results.put(result);
    results.save();
    redraw();
  }

  /** Writes the pages' parts from the published figures. */
  public void redraw() throws IOException {
    List<Result> all = new Results(file).all();
    List<Path> pages = new ArrayList<>(List.of(docs.resolve("benchmarks.md")));
    try (DirectoryStream<Path> others = Files.newDirectoryStream(folder, "*.md")) {
      others.forEach(pages::add);
    }
    for (Path page : pages) {
      Matcher part = PART.matcher(Files.readString(page));
      StringBuilder text = new StringBuilder();
      while (part.find()) {
        String content = content(page, part.group(2), part.group(3), all);
        part.appendReplacement(
            text, Matcher.quoteReplacement(part.group(1) + "\n\n" + content + "\n\n<!-- end -->"));
      }
      Files.writeString(page, part.appendTail(text));
    }
  }

  private String content(Path page, String kind, String name, List<Result> all) throws IOException {
    List<Result> named =
        all.stream()
            .filter(
                result ->
                    name.isEmpty() || name.equals(result.workload()) || name.equals(result.name()))
            .toList();
    if (named.isEmpty()) {
      return "`scripts/bench --publish " + name + "` measures this.";
    }
    return switch (kind) {
      case "table" -> Tables.of(named);
      case "chart" -> chart(page, named.get(0));
      case "losses" -> Losses.of(named);
      default -> conditions(named);
    };
  }

  private String chart(Path page, Result result) throws IOException {
    Path chart = folder.resolve(result.workload() + ".svg");
    Files.writeString(chart, Chart.of(result));
    String link =
        page.resolveSibling(".")
            .normalize()
            .relativize(chart.normalize())
            .toString()
            .replace(File.separatorChar, '/');
    return "![" + result.title() + "](" + link + ")";
  }

  private static String conditions(List<Result> results) {
    List<Conditions> all = results.stream().map(Result::conditions).toList();
    DoubleSummaryStatistics compiler =
        all.stream().mapToDouble(Conditions::compiler).summaryStatistics();
    return String.format(
        Locale.ROOT,
        """
        - Machine: %s.
        - Servers: %s.
        - The hypervisor took at most %.1f%% of the processors' time in any measurement.
        - The JIT compiler still worked for %.0f%% of the measured time on average, and %.0f%% at most.""",
        all.stream().map(Conditions::machine).distinct().collect(joining("; ")),
        all.stream().map(Conditions::server).distinct().collect(joining("; ")),
        100 * all.stream().mapToDouble(Conditions::steal).max().orElseThrow(),
        100 * compiler.getAverage(),
        100 * compiler.getMax());
  }
}
