package dev.headroom.bench.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The servers of a run. Each is started through scripts/db when it is first needed. */
public final class Servers implements AutoCloseable {
  private final Path script;
  private final @Nullable String givenUrl;
  private final @Nullable String keptName;
  private final Map<String, String> urlsByName = new LinkedHashMap<>();

  /** With a {@code keptName}, the servers go on running, and a later run finds them by it. */
  public Servers(Path root, @Nullable String givenUrl, @Nullable String keptName) {
    this.script = root.resolve("scripts/db");
    this.givenUrl = givenUrl;
    this.keptName = keptName;
  }

  boolean areKept() {
    return keptName != null;
  }

  String sql(Setting setting) {
    String kind = setting.engine.name().toLowerCase(Locale.ROOT);
    return setting.network().to(givenUrl != null ? givenUrl : started(setting.disk, kind, kind));
  }

  String started(Disk disk, String role, String kind, String... serverOptions) {
    String pid = Long.toString(ProcessHandle.current().pid());
    String prefix = keptName != null ? keptName : "bench-" + pid;
    return urlsByName.computeIfAbsent(
        String.join("-", prefix, disk.name().toLowerCase(Locale.ROOT), role),
        name -> {
          if (areKept() && run(List.of("list")).lines().anyMatch(name::equals)) {
            return run(List.of("url", name));
          }
          List<String> words = new ArrayList<>(List.of("start", kind, "--name", name));
          if (!areKept()) {
            words.addAll(List.of("--owner", pid));
          }
          if (disk == Disk.DELAYED) {
            words.add("--sync-delay");
          }
          words.addAll(List.of(serverOptions));
          return run(words);
        });
  }

  @CanIgnoreReturnValue
  private String run(List<String> words) {
    ProcessBuilder builder = new ProcessBuilder(script.toString());
    builder.command().addAll(words);
    try {
      Process process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException("scripts/db " + String.join(" ", words) + " failed");
      }
      return output.strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    if (!areKept()) {
      urlsByName.keySet().forEach(name -> run(List.of("stop", name)));
    }
  }
}
