package dev.headroom.bench.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A Markdown table, padded so that it also reads well in a terminal. */
final class Table<T> {
  private static final int WIDEST_PADDING = 48;

  private record Column<T>(String heading, boolean numeric, Function<T, String> cell) {}

  private final List<Column<T>> columns = new ArrayList<>();

  void text(String heading, Function<T, String> cell) {
    columns.add(new Column<>(heading, false, cell));
  }

  void number(String heading, Function<T, String> cell) {
    columns.add(new Column<>(heading, true, cell));
  }

  String of(List<T> rows) {
    List<StringBuilder> lines =
        Stream.generate(() -> new StringBuilder("|")).limit(rows.size() + 2L).toList();
    for (Column<T> column : columns) {
      List<String> cells = new ArrayList<>(rows.stream().map(column.cell()).toList());
      cells.add(0, column.heading());
      int width =
          Math.min(WIDEST_PADDING, cells.stream().mapToInt(String::length).reduce(3, Math::max));
      cells.add(1, "-".repeat(width - 1) + (column.numeric() ? ":" : "-"));
      for (int i = 0; i < cells.size(); i++) {
        String padding = " ".repeat(Math.max(0, width - cells.get(i).length()));
        String padded = column.numeric() ? padding + cells.get(i) : cells.get(i) + padding;
        lines.get(i).append(' ').append(padded).append(" |");
      }
    }
    return String.join("\n", lines);
  }
}
