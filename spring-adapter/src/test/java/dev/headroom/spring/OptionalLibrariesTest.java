package dev.headroom.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Starts the application in a class loader that really lacks them. */
class OptionalLibrariesTest {
  private static final Pattern OPTIONAL =
      Pattern.compile(
          ".*(actuator|health|micrometer-(core|jakarta|tracing|metrics)|boot-micrometer|brave|jackson-(databind|annotations|datatype|dataformat|module)|flyway|hibernate|spring-orm|data-jpa|boot-jpa|persistence-api|spring-security|spring-test|spring-web|tomcat|servlet).*\\.jar");

  public static final class Application implements Supplier<List<String>> {
    @Override
    public List<String> get() {
      try (Shop shop = new Shop(App.embedded())) {
        String id = Shop.id();
        shop.headroom.with(() -> shop.addNote(id)).deduct(id, shop.itemWith(1).line(1)).orThrow();
        assertThat(shop.hasNote(id)).isTrue();
        return List.of(shop.context.getBeanDefinitionNames());
      }
    }
  }

  @Test
  void startsWithoutActuatorMetricsJacksonOrJpa() throws Exception {
    List<URL> kept = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path path = Path.of(entry);
      if (!entry.isEmpty() && !OPTIONAL.matcher(path.getFileName().toString()).matches()) {
        kept.add(path.toUri().toURL());
      }
    }
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(kept.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Thread.currentThread().setContextClassLoader(loader);
      Supplier<?> application =
          (Supplier<?>)
              loader.loadClass(Application.class.getName()).getConstructor().newInstance();

      assertThat(application.get().toString())
          .contains("headroomLimits")
          .doesNotContain("headroomMetrics", "headroomObservations", "headroomHealthIndicator");
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }
}
