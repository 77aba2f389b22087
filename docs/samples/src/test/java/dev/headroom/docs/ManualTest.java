package dev.headroom.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManualTest {
  private static final Path ROOT = Path.of("../..");
  private static final Pattern JAVA_BLOCK = Pattern.compile("```java\\R(.*?)```", Pattern.DOTALL);
  private static final Pattern LOCAL_LINK = Pattern.compile("]\\(([^):#]+)(?:#[^)]*)?\\)");

  @Test
  void everyJavaBlockIsCopiedFromCompiledCode() throws IOException {
    StringBuilder compiled = new StringBuilder();
    for (Path source : files(".java")) {
      compiled.append(squeezed(Files.readString(source)));
    }
    List<String> blocks = new ArrayList<>();
    for (Path page : files(".md")) {
      JAVA_BLOCK.matcher(Files.readString(page)).results().forEach(m -> blocks.add(m.group(1)));
    }
    assertThat(blocks).isNotEmpty().filteredOn(b -> compiled.indexOf(squeezed(b)) < 0).isEmpty();
  }

  @Test
  void everyLocalLinkLeadsSomewhere() throws IOException {
    List<Path> targets = new ArrayList<>();
    for (Path page : files(".md")) {
      LOCAL_LINK
          .matcher(Files.readString(page))
          .results()
          .forEach(link -> targets.add(page.resolveSibling(link.group(1))));
    }
    assertThat(targets).isNotEmpty().filteredOn(Files::notExists).isEmpty();
  }

  private static String squeezed(String code) {
    return code.replaceAll("\\s", "");
  }

  private static List<Path> files(String ending) throws IOException {
    try (Stream<Path> all = Files.walk(ROOT)) {
      return all.filter(path -> path.toString().endsWith(ending))
          .filter(path -> !path.toString().matches(".*[/\\\\]target[/\\\\].*"))
          .toList();
    }
  }
}
