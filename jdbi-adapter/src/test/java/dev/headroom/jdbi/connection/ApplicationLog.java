package dev.headroom.jdbi.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;

/** What the process logs while this is open. The tests' logger writes to standard error. */
final class ApplicationLog implements AutoCloseable {
  private final PrintStream original = System.err;
  private final ByteArrayOutputStream written = new ByteArrayOutputStream();

  ApplicationLog() {
    System.setErr(new PrintStream(written, true, UTF_8));
  }

  /** Leaves out an earlier test's instance, whose pool may still be closing. */
  List<String> lines() {
    return written.toString(UTF_8).lines().filter(l -> !l.startsWith("[headroom-close")).toList();
  }

  @Override
  public void close() {
    System.setErr(original);
  }
}
