package dev.headroom.docs;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.syntax.elements.GivenClassesConjunction;
import dev.headroom.internal.Settings;
import dev.headroom.internal.Threads;
import dev.headroom.internal.plan.LimitResolver;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.StoreReader;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** The boundaries that docs/architecture.md describes. */
class ArchitectureTest {
  private static final String[] CORE = {
    "dev.headroom", "dev.headroom.spi", "dev.headroom.internal.."
  };

  /** Each uses only those before it. */
  private static final List<String> LAYERS =
      List.of(
          "model",
          "format",
          "stock",
          "recount",
          "plan",
          "ops",
          "limits",
          "commit",
          "schedule",
          "scan",
          "feed",
          "maintenance",
          "engine");

  private static final String MIGRATION = "dev.headroom.jdbi.internal.migration..";

  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.headroom");

  @Test
  void theCoreKnowsNoDatabaseAndNoFramework() {
    classes()
        .that()
        .resideInAnyPackage(CORE)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "dev.headroom",
            "dev.headroom.spi",
            "dev.headroom.internal..",
            "java.lang..",
            "java.math",
            "java.nio..",
            "java.time..",
            "java.util..",
            "java.io",
            "java.net",
            "com.fasterxml.jackson.annotation",
            "com.fasterxml.jackson.core..",
            "com.github.benmanes.caffeine..",
            "org.slf4j..",
            "org.jspecify..",
            "com.google.errorprone.annotations..")
        .check(LIBRARY);
  }

  @Test
  void theRulesTouchNoStoreClockOrThread() {
    GivenClassesConjunction rules =
        noClasses().that().resideInAnyPackage(layers(0, LAYERS.indexOf("limits")));

    touchAStoreClockOrThread(rules).check(LIBRARY);
    rules
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.util.concurrent..", "org.slf4j..")
        .check(LIBRARY);
  }

  @Test
  void thePlannerGetsLimitsAsValues() {
    noClasses()
        .that()
        .resideInAnyPackage(layers(0, LAYERS.indexOf("limits")))
        .and()
        .haveNameNotMatching(".*\\.plan\\.(Arguments|Command|KnownLimits)")
        .should()
        .accessClassesThat()
        .areAssignableTo(LimitResolver.class)
        .check(LIBRARY);
  }

  @Test
  void theSchedulerTouchesNoStoreClockOrThread() {
    touchAStoreClockOrThread(
            noClasses()
                .that()
                .haveNameMatching(
                    ".*\\.schedule\\.(Scheduler|Batch|Lanes|RowQueues|Obstacles|BatchStatistics|WriterStatistics|Tenants?|Ticket)(\\$.*)?"))
        .check(LIBRARY);
  }

  private static ArchRule touchAStoreClockOrThread(GivenClassesConjunction classes) {
    return classes
        .should()
        .dependOnClassesThat()
        .areAssignableTo(StoreReader.class)
        .orShould()
        .dependOnClassesThat()
        .areAssignableTo(Executor.class)
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(
            CounterStore.class, Clock.class, Thread.class, Threads.class, LockSupport.class)
        .orShould()
        .callMethod(Settings.class, "now")
        .orShould()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(Instant.class, "now");
  }

  @Test
  void eachLayerUsesOnlyThoseBeforeIt() {
    for (int next = 1; next < LAYERS.size(); next++) {
      noClasses()
          .that()
          .resideInAnyPackage(layers(next - 1, next))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(layers(next, LAYERS.size()))
          .check(LIBRARY);
    }
  }

  @Test
  void storesAndIntegrationsSeeNoLayer() {
    noClasses()
        .that()
        .resideOutsideOfPackages(CORE)
        .and()
        .resideOutsideOfPackage(MIGRATION)
        .or()
        .resideInAPackage("..internal.memory")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(layers(0, LAYERS.size()))
        .check(LIBRARY);
  }

  @Test
  void theMigrationSeesOnlyTheModelAndTheFormat() {
    String[] others =
        LAYERS.stream()
            .filter(layer -> !List.of("model", "format").contains(layer))
            .map(ArchitectureTest::packageOf)
            .toArray(String[]::new);

    noClasses()
        .that()
        .resideInAPackage(MIGRATION)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(others)
        .check(LIBRARY);
  }

  private static String[] layers(int from, int to) {
    return LAYERS.subList(from, to).stream()
        .map(ArchitectureTest::packageOf)
        .toArray(String[]::new);
  }

  private static String packageOf(String layer) {
    return "dev.headroom.internal." + layer;
  }
}
