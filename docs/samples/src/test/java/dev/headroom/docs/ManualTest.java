package dev.headroom.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManualTest {
  private static final Path ROOT = Path.of("../..");
  private static final Pattern JAVA_BLOCK = Pattern.compile("```java\\R(.*?)```", Pattern.DOTALL);
  private static final Pattern LOCAL_LINK = Pattern.compile("]\\(([^):#]*)(?:#([^)]*))?\\)");
  private static final Pattern HEADING = Pattern.compile("^#+ (.*)$", Pattern.MULTILINE);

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
    List<String> broken = new ArrayList<>();
    int links = 0;
    for (Path page : files(".md")) {
      for (MatchResult link : LOCAL_LINK.matcher(Files.readString(page)).results().toList()) {
        links++;
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        String anchor = link.group(2);
        if (Files.notExists(target) || (anchor != null && !anchorsOf(target).contains(anchor))) {
          broken.add(page + ": " + link.group());
        }
      }
    }
    assertThat(links).isPositive();
    assertThat(broken).isEmpty();
  }

  private static List<String> anchorsOf(Path page) throws IOException {
    return HEADING
        .matcher(Files.readString(page))
        .results()
        .map(
            heading ->
                heading
                    .group(1)
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\w -]", "")
                    .replace(' ', '-'))
        .toList();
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
