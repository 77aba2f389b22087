package dev.headroom.faults.soak;

import dev.headroom.faults.soak.Checker.Violation;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Each kind of violation that was found, with its first few examples. */
final class Findings {
  private static final int EXAMPLES = 3;

  final Map<Violation, List<String>> found = new EnumMap<>(Violation.class);

  void require(boolean kept, Violation violation, Object example) {
    if (!kept) {
      List<String> examples = found.computeIfAbsent(violation, first -> new ArrayList<>());
      if (examples.size() < EXAMPLES) {
        examples.add(example.toString());
      }
    }
  }
}
