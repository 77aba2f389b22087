package dev.headroom.docs;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.methods;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.StoreReader;
import java.time.Clock;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** The boundaries that docs/architecture.md describes. */
class ArchitectureTest {
  private static final String[] CORE = {
    "dev.headroom", "dev.headroom.spi", "dev.headroom.internal.."
  };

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
            "org.slf4j..",
            "org.jspecify..",
            "com.google.errorprone.annotations..")
        .check(LIBRARY);
  }

  @Test
  void theRulesTouchNoStoreClockOrThread() {
    noClasses()
        .that()
        .resideInAnyPackage("..internal.rules", "..internal.format")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "..internal.engine",
            "..internal.transaction",
            "..internal.queue",
            "..internal.audit",
            "java.util.concurrent..",
            "org.slf4j..")
        .orShould()
        .dependOnClassesThat()
        .areAssignableTo(StoreReader.class)
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(CounterStore.class, Clock.class, Thread.class)
        .orShould()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(Instant.class, "now")
        .check(LIBRARY);
  }

  @Test
  void aRequestFlowsOneWay() {
    noClasses()
        .that()
        .resideInAnyPackage("..internal.transaction", "..internal.queue", "..internal.audit")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..internal.engine")
        .check(LIBRARY);
    noClasses()
        .that()
        .resideInAPackage("..internal.transaction")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..internal.queue", "..internal.audit")
        .check(LIBRARY);
  }

  @Test
  void storesAndIntegrationsSeeNeitherTheRulesNorTheEngine() {
    noClasses()
        .that()
        .resideOutsideOfPackages(CORE)
        .or()
        .resideInAPackage("..internal.memory")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "..internal.rules",
            "..internal.format",
            "..internal.engine",
            "..internal.transaction",
            "..internal.queue",
            "..internal.audit")
        .check(LIBRARY);
  }

  @Test
  void noPublicMethodReturnsAnInternalType() {
    methods()
        .that()
        .arePublic()
        .and()
        .areDeclaredInClassesThat()
        .resideOutsideOfPackage("..internal..")
        .should()
        .notHaveRawReturnType(resideInAPackage("..internal.."))
        .check(LIBRARY);
  }
}
