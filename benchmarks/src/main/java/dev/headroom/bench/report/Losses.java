package dev.headroom.bench.report;

import static java.util.stream.Collectors.joining;

import dev.headroom.bench.driver.Row;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Every case in which a rival did better than Headroom's first contender. */
final class Losses {
  private record Loss(Result result, Row ours, String ahead) {}

  private Losses() {}

  static String of(List<Result> results) {
    List<Loss> losses = new ArrayList<>();
    for (Result result : results) {
      Set<String> groups = new HashSet<>();
      for (Row ours : result.rows()) {
        if (ours.isHeadroom() && groups.add(ours.group())) {
          String ahead =
              result.rows().stream()
                  .filter(
                      rival ->
                          !rival.isHeadroom()
                              && rival.group().equals(ours.group())
                              && lead(rival, ours) > 1)
                  .map(rival -> "`" + rival.name() + "` " + Figures.of(lead(rival, ours)) + "×")
                  .collect(joining(", "));
          if (!ahead.isEmpty()) {
            losses.add(new Loss(result, ours, ahead));
          }
        }
      }
    }
    Table<Loss> table = new Table<>();
    table.text(
        "Workload",
        loss ->
            loss.result().title()
                + (loss.ours().group().isEmpty() ? "" : ": " + loss.ours().group()));
    table.text("Setting", loss -> loss.result().setting().heading());
    table.text("Measure", loss -> loss.ours().main().label());
    table.text("Better than Headroom, by", Loss::ahead);
    return losses.isEmpty() ? "No rival was ahead in what has been measured." : table.of(losses);
  }

  private static double lead(Row rival, Row ours) {
    return ours.main().isRate() ? rival.median() / ours.median() : ours.median() / rival.median();
  }
}
