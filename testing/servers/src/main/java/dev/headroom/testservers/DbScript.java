package dev.headroom.testservers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/** Runs the copy of scripts/db that this module ships. */
final class DbScript {
  /** The script's exit status where the machine has no source for a program. Never on Debian. */
  private static final int NO_SOURCE = 69;

  private static @Nullable Path folder;

  private DbScript() {}

  /**
   * Returns the lines that the script printed, or throws with its complaint.
   *
   * @throws TestAbortedException on a machine that the script cannot serve
   */
  static List<String> run(List<String> arguments) {
    if (!System.getProperty("os.name").equals("Linux")) {
      throw new TestAbortedException("scripts/db runs only on Linux");
    }
    try {
      List<String> command = new ArrayList<>(List.of("bash", folder().resolve("db").toString()));
      command.addAll(arguments);
      Path errors = Files.createTempFile("headroom-db", ".log");
      try {
        Process process = new ProcessBuilder(command).redirectError(errors.toFile()).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        // Not interruptible, so that an interrupted test still stops its server.
        int status = process.onExit().join().exitValue();
        if (status != 0) {
          String complaint =
              "scripts/db "
                  + String.join(" ", arguments)
                  + " failed:\n"
                  + new String(Files.readAllBytes(errors), UTF_8);
          throw status == NO_SOURCE
              ? new TestAbortedException(complaint)
              : new IllegalStateException(complaint);
        }
        return output.lines().toList();
      } finally {
        Files.delete(errors);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Could not run scripts/db with bash. Start Docker, or put a server's JDBC URL in HEADROOM_TEST_URL.",
          e);
    }
  }

  /** Always a copy, because bash reads a script while it runs and a rebuild may replace it. */
  private static synchronized Path folder() throws IOException {
    if (folder == null) {
      URI script = URI.create(requireNonNull(DbScript.class.getResource("scripts/db")).toString());
      if (script.getScheme().equals("jar")) {
        try (FileSystem jar = FileSystems.newFileSystem(script, Map.of())) {
          folder = copyFolderOf(jar.provider().getPath(script));
        }
      } else {
        folder = copyFolderOf(Path.of(script));
      }
    }
    return folder;
  }

  private static Path copyFolderOf(Path script) throws IOException {
    Path source = requireNonNull(script.getParent());
    Path target = Files.createTempDirectory("headroom-scripts");
    target.toFile().deleteOnExit();
    try (Stream<Path> files = Files.walk(source)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, target.resolve(source.relativize(file).toString()))
            .toFile()
            .deleteOnExit();
      }
    }
    return target;
  }
}
