package dev.headroom.bench.rivals;

import dev.headroom.bench.servers.Site;

/**
 * A contender before it is opened. docs/benchmarks/method.md says what each does not guarantee.
 *
 * @param name how tables and {@code --only} name it
 * @param besidePostgres whether it also competes where Headroom runs on PostgreSQL
 * @param opener creates its tables and its counters
 */
public record Rival(String name, boolean besidePostgres, Opener opener) implements Contender {
  /** Opens a rival. The site closes what it opens. */
  public interface Opener {
    Counters open(Site site, Shelf shelf) throws Exception;
  }

  public static Rival of(String name, Opener opener) {
    return new Rival(name, true, opener);
  }

  static Rival besideMySql(String name, Opener opener) {
    return new Rival(name, false, opener);
  }
}
