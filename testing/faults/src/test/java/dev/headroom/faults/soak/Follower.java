package dev.headroom.faults.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.headroom.Change;
import dev.headroom.Headroom;
import dev.headroom.NotAppliedException;
import dev.headroom.faults.Waits;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Follows the feed into a file. After a kill, it goes on from the last whole line. */
final class Follower implements AutoCloseable {
  private static final int MAX = 2_000;

  /**
   * One change, as it was read.
   *
   * @param key as {@link Step#key} spells it
   * @param movements as {@link Told#movement} spells them
   */
  record Fed(String key, List<String> movements) {}

  private final RandomAccessFile file;
  private String cursor = "";

  Follower(Path path) throws IOException {
    file = new RandomAccessFile(path.toFile(), "rw");
    file.setLength(startOfLine(file.length()));
    if (file.length() > 0) {
      file.seek(startOfLine(file.length() - 1));
      cursor = file.readLine().split("\t", -1)[0];
    }
    file.seek(file.length());
  }

  private long startOfLine(long position) throws IOException {
    for (long start = position; start > 0; start--) {
      file.seek(start - 1);
      if (file.read() == '\n') {
        return start;
      }
    }
    return 0;
  }

  /** Reads the next changes, and returns whether those were the last for now. */
  boolean readOn(Headroom headroom) {
    try {
      List<Change> changes = headroom.changes(cursor, MAX);
      file.write(changes.stream().map(Follower::lineOf).collect(joining()).getBytes(UTF_8));
      cursor = changes.isEmpty() ? cursor : changes.get(changes.size() - 1).cursor();
      return changes.size() < MAX;
    } catch (NotAppliedException e) {
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** It may be far behind, so only a standstill is a failure. */
  void readToTheEnd(Headroom headroom) {
    for (boolean moved = true; moved; ) {
      String before = cursor;
      Waits.until("the feed goes on", () -> readOn(headroom) || !cursor.equals(before));
      moved = !cursor.equals(before);
    }
  }

  private static String lineOf(Change change) {
    return change.cursor()
        + "\t"
        + Step.key(change.operation(), change.note().orElse(change.requestId()))
        + change.movements().stream()
            .map(movement -> "\t" + Told.movement(movement))
            .collect(joining())
        + "\n";
  }

  static List<Fed> read(Path path) throws IOException {
    try (Stream<String> lines = Files.lines(path)) {
      return lines
          .map(line -> List.of(line.split("\t", -1)))
          .map(fields -> new Fed(fields.get(1), List.copyOf(fields.subList(2, fields.size()))))
          .toList();
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
