package dev.headroom.faults.fairness;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.headroom.faults.Answer;
import dev.headroom.faults.Latencies;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.assertj.core.api.SoftAssertions;

/**
 * How the calls of one scenario ended.
 *
 * @param others empty if the scenario leaves no unrelated call a way to succeed
 * @param innocent those that share a counter or a writer with the trouble
 */
record Result(List<Answer> others, List<Answer> troubled, List<Answer> innocent, String remark) {
  private static final String ROW = "| %-20s | %6s | %6s | %6s | %6s | %6s | %s |%n";
  private static final int KINDS_SHOWN = 4;

  static String heading() {
    return ROW.formatted("Scenario", "Others", "Failed", "p50 ms", "p99 ms", "max ms", "Troubled")
        + ROW.formatted("---", "--:", "--:", "--:", "--:", "--:", "---");
  }

  String row(String name) {
    String ends = (remark + ends("", troubled) + ends("Innocent: ", innocent)).strip();
    if (others.isEmpty()) {
      return ROW.formatted(name, "", "", "", "", "", ends);
    }
    Latencies millis = Latencies.of(others);
    int failed = except(others, Answer::succeeded).size();
    return ROW.formatted(
        name, others.size(), failed, millis.p50(), millis.p99(), millis.max(), ends);
  }

  private static String ends(String label, List<Answer> answers) {
    return answers.isEmpty()
        ? ""
        : label + summary(answers) + "; slowest " + Latencies.of(answers).max() + " ms. ";
  }

  void check(List<Cause> causes, SoftAssertions softly) {
    Predicate<Answer> isClear =
        answer ->
            answer.succeeded() || causes.stream().anyMatch(c -> c.isNamedBy(answer.failure()));
    softly.assertThat(summary(except(troubled, isClear))).as("not naming %s", causes).isEmpty();
    softly.assertThat(summary(except(innocent, Answer::succeeded))).as("innocent").isEmpty();
    if (!others.isEmpty()) {
      softly.assertThat(summary(except(troubled, Answer::isInTime))).as("overdue").isEmpty();
      softly.assertThat(summary(except(others, Answer::succeeded))).as("others").isEmpty();
      softly.assertThat(Latencies.of(others).p99()).as("p99 in ms").isLessThan(Latencies.BOUND);
    }
  }

  private static List<Answer> except(List<Answer> answers, Predicate<Answer> fine) {
    return answers.stream().filter(fine.negate()).toList();
  }

  private static String summary(List<Answer> answers) {
    var kinds = answers.stream().collect(groupingBy(Result::kind, TreeMap::new, counting()));
    return kinds.entrySet().stream()
            .limit(KINDS_SHOWN)
            .map(kind -> kind.getValue() + " " + kind.getKey())
            .collect(joining("; "))
        + (kinds.size() > KINDS_SHOWN ? "; ..." : "");
  }

  /**
   * Leaves out numbers and the driver's words, since they would make each message a kind of its
   * own.
   */
  private static String kind(Answer answer) {
    if (answer.failure() == null) {
      return answer.succeeded() ? "answered" : "rejected";
    }
    String message =
        String.valueOf(answer.failure().getMessage())
            .replaceAll(" \\(.*\\)", "")
            .replaceAll("\\d+", "N");
    return answer.failure().getClass().getSimpleName() + " (" + message + ")";
  }
}
