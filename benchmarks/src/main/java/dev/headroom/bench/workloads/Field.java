package dev.headroom.bench.workloads;

import dev.headroom.bench.builds.Build;
import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.rivals.Contender;
import dev.headroom.bench.rivals.Rival;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Who competes in a run.
 *
 * @param builds today's, and then the baseline if there is one
 * @param rivals whether anything but Headroom competes
 * @param only the names that are admitted; empty for all
 */
public record Field(List<Build> builds, boolean rivals, Set<String> only) {
  Stream<Rival> entrants(Contender contender) {
    if (contender instanceof Usage usage) {
      return builds.stream().map(usage::of);
    }
    return rivals ? Stream.of((Rival) contender) : Stream.empty();
  }
}
