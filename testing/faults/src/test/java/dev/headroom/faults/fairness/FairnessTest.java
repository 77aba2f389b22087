package dev.headroom.faults.fairness;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code scripts/soak fairness}: one caller's trouble must not become everybody's. */
@Tag("fairness")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FairnessTest {
  /** The first scenario warms the JVM up. The later ones have only a new pool to fill. */
  private Duration warmUp = Duration.ofSeconds(8);

  static List<Scenario> chosen() {
    String names = System.getProperty("headroom.scenarios", "");
    return names.isBlank()
        ? Scenario.ALL
        : Stream.of(names.split(" ", -1)).map(Scenario::named).toList();
  }

  @BeforeAll
  static void printHeading() {
    System.out.print(Result.heading());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("chosen")
  @Timeout(value = 400, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void othersStayQuickAndTheTroubledAreToldWhy(Scenario scenario) throws Exception {
    SoftAssertions softly = new SoftAssertions();
    try (Stage stage = new Stage(warmUp, softly)) {
      scenario.script().play(stage);
      Result result = stage.finish();
      System.out.print(result.row(scenario.name()));
      result.check(scenario.causes(), softly);
      if (!result.others().isEmpty()) {
        warmUp = Duration.ofSeconds(1);
      }
    }
    assertThat(softly.errorsCollected()).as(scenario.name()).map(Throwable::getMessage).isEmpty();
  }
}
