package dev.headroom.simulation;

import java.io.OutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The engine warns of each simulated fault, which would bury the rest of the build's output. */
final class QuietLog implements BeforeEachCallback, AfterEachCallback {
  private PrintStream original;

  @Override
  public void beforeEach(ExtensionContext context) {
    original = System.err;
    System.setErr(new PrintStream(OutputStream.nullOutputStream()));
  }

  @Override
  public void afterEach(ExtensionContext context) {
    System.setErr(original);
  }
}
