package dev.headroom.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Stock;
import dev.headroom.jdbi.JdbiHeadroom;
import io.leangen.geantyref.GenericTypeReflector;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.sqlobject.SqlObject;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;

/** The other tests run on the class path, where module descriptors mean nothing. */
class ModulePathTest {
  @Test
  void oneRequiredModuleIsEnoughAndTheEngineStaysHidden() throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--module-path",
                pathOf(
                    Headroom.class,
                    JdbiHeadroom.class,
                    Jdbi.class,
                    SqlObject.class,
                    GenericTypeReflector.class,
                    HikariDataSource.class,
                    Logger.class,
                    Caffeine.class,
                    JsonFactory.class,
                    org.h2.Driver.class),
                "--add-modules=dev.headroom.jdbi",
                "--class-path",
                pathOf(Shop.class),
                Shop.class.getName())
            .redirectErrorStream(true)
            .start();

    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
        .contains("2 entries from module dev.headroom, internals exported: false");
    assertThat(process.waitFor()).isZero();
  }

  private static String pathOf(Class<?>... types) {
    return Stream.of(types)
        .map(type -> type.getProtectionDomain().getCodeSource().getLocation().toString())
        .map(location -> Path.of(URI.create(location)).toString())
        .collect(joining(File.pathSeparator));
  }

  /** Installs the schema, writes, and reads through a SQL Object. */
  public static final class Shop {
    public static void main(String[] arguments) {
      Counter shoes = Stock.named("warehouse").counter("shoes");
      try (JdbiHeadroom headroom =
          JdbiHeadroom.builder("jdbc:h2:mem:shop").installSchema().build()) {
        headroom.restock("delivery", shoes.line(3)).orThrow();
        headroom.deduct("order", shoes.line(1)).orThrow();
        Module core = Headroom.class.getModule();
        System.out.printf(
            "%d entries from %s, internals exported: %b%n",
            headroom.history(shoes, 0, 10).size(), core, core.isExported("dev.headroom.internal"));
      }
    }

    private Shop() {}
  }
}
