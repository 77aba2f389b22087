package dev.headroom.bench.report;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;

/** A drawing with a background of its own, so that it reads the same on light and dark pages. */
final class Svg {
  static final int WIDTH = 800;
  static final String INK = "#1f2328";
  static final String FAINT = "#59636e";

  private final StringBuilder body = new StringBuilder();

  void text(double x, double y, int size, String anchor, String colour, String text) {
    add(
        "<text x='%.1f' y='%.1f' font-size='%d' text-anchor='%s' fill='%s'>%s</text>",
        x, y, size, anchor, colour, escape(text));
  }

  void box(double x, double y, double width, double height, String colour) {
    add(
        "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'/>",
        x, y, width, height, colour);
  }

  @FormatMethod
  private void add(String element, Object... values) {
    body.append(String.format(Locale.ROOT, element, values)).append('\n');
  }

  String finish(String title, int height) {
    return String.format(
        Locale.ROOT,
        """
        <svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d' \
        font-family='Helvetica, Arial, sans-serif' role='img'>
        <title>%3$s</title>
        <rect width='%1$d' height='%2$d' rx='8' fill='#f6f8fa'/>
        %4$s</svg>
        """,
        WIDTH,
        height,
        escape(title),
        body);
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;");
  }
}
