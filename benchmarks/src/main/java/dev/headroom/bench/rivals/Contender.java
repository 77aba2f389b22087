package dev.headroom.bench.rivals;

/** What a workload enters: a {@link Rival}, or a way to use Headroom. */
public interface Contender {
  String name();
}
