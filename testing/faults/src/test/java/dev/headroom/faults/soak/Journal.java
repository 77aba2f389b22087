package dev.headroom.faults.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.Operation;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a process asked and what it was told. Each line goes to the operating system at once, before
 * the process acts on it, so SIGKILL loses none.
 */
final class Journal implements AutoCloseable {
  enum Mode {
    BLOCKING,
    ASYNC,
    JOINED
  }

  /** One call. The calls of a story never overlap. */
  record Call(Step step, Mode mode, Told told, long overdueMillis) {}

  private final FileOutputStream file;

  Journal(Path path) throws IOException {
    file = new FileOutputStream(path.toFile());
  }

  void asking(Step step, Mode mode) {
    write(
        String.join(
            "\t",
            ">",
            step.story(),
            step.operation().name(),
            step.lines(),
            "" + step.ttlMillis(),
            "" + step.term(),
            mode.name()));
  }

  void told(Step step, Told told, Duration overdue) {
    write(
        String.join(
            "\t",
            "<",
            step.story(),
            told.kind().name(),
            "" + told.replayed(),
            "" + told.expiresAt(),
            told.detail(),
            "" + overdue.toMillis()));
  }

  private void write(String line) {
    try {
      file.write((line + "\t$\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Adds the journal's calls to their stories. */
  static void read(Path path, Map<String, List<Call>> stories) throws IOException {
    try (Stream<String> lines = Files.lines(path)) {
      // A kill can tear the last line.
      lines
          .filter(line -> line.endsWith("\t$"))
          .forEach(line -> add(line.split("\t", -1), stories));
    }
  }

  private static void add(String[] f, Map<String, List<Call>> stories) {
    List<Call> calls = stories.computeIfAbsent(f[1], id -> new ArrayList<>(2));
    if (f[0].equals(">")) {
      Step step =
          new Step(
              Operation.valueOf(f[2]), f[1], f[3], Integer.parseInt(f[4]), Long.parseLong(f[5]));
      calls.add(new Call(step, Mode.valueOf(f[6]), Told.KILLED, 0));
    } else {
      Call asked = calls.remove(calls.size() - 1);
      Told told =
          new Told(Told.Kind.valueOf(f[2]), Boolean.parseBoolean(f[3]), Long.parseLong(f[4]), f[5]);
      calls.add(new Call(asked.step(), asked.mode(), told, Long.parseLong(f[6])));
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
