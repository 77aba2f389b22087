package dev.headroom.bench.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.bench.network.Network;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The servers for one disk. Each is started through scripts/db when it is first needed. */
public final class Servers implements AutoCloseable {
  private final Path script;
  private final Disk disk;
  private final Network network;
  private final @Nullable String givenUrl;
  private final Map<String, String> urlsByName = new LinkedHashMap<>();

  public Servers(Path root, Disk disk, Network network, @Nullable String givenUrl) {
    this.script = root.resolve("scripts/db");
    this.disk = disk;
    this.network = network;
    this.givenUrl = givenUrl;
  }

  public String sql(Engine engine) {
    String kind = engine.name().toLowerCase(Locale.ROOT);
    return network.to(givenUrl != null ? givenUrl : started(kind, kind));
  }

  public Network network() {
    return network;
  }

  /** Returns a Redis that syncs its log before each answer. */
  public String durableRedis() {
    return started("durable-redis", "redis");
  }

  /** Returns a Redis that writes nothing to disk, as one for locks and caches is run. */
  public String volatileRedis() {
    return started("volatile-redis", "redis", "--", "--appendonly", "no");
  }

  private String started(String role, String kind, String... serverOptions) {
    String pid = Long.toString(ProcessHandle.current().pid());
    return urlsByName.computeIfAbsent(
        String.join("-", "bench", pid, disk.label(), role),
        name -> {
          List<String> words =
              new ArrayList<>(List.of("start", kind, "--name", name, "--owner", pid));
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
    urlsByName.keySet().forEach(name -> run(List.of("stop", name)));
  }
}
