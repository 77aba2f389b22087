package dev.headroom.bench.builds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Headroom;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class BuildTest {
  private static final String SCHEMA = "dev/headroom/jdbi/schema/mysql/V1__headroom.sql";

  @Test
  void eachBuildHasAHeadroomOfItsOwn() throws Exception {
    Class<?> first = loader(Build.today()).loadClass(Headroom.class.getName());
    Class<?> second = loader(Build.today()).loadClass(Headroom.class.getName());

    assertThat(first).isNotEqualTo(second).isNotEqualTo(Headroom.class);
  }

  @Test
  void aBaselineNeverFallsBackToTodaysCode() throws Exception {
    Path benchmarksAlone =
        Path.of(Build.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    ClassLoader baseline = loader(Build.baseline(benchmarksAlone.toString()));

    assertThatThrownBy(() -> baseline.loadClass(Headroom.class.getName()))
        .isInstanceOf(ClassNotFoundException.class);
    assertThat(loader(Build.today()).getResource(SCHEMA)).isNotNull();
    assertThat(baseline.getResource(SCHEMA)).isNull();
  }

  private static ClassLoader loader(Build build) {
    return build.subject().getClass().getClassLoader();
  }
}
