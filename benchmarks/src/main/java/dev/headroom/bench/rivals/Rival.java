package dev.headroom.bench.rivals;

import dev.headroom.bench.servers.Site;

/**
 * A contender before it is opened.
 *
 * @param name how tables and {@code --only} name it
 * @param method what it does
 * @param lacks what it does not guarantee
 * @param opener creates its tables and its counters
 */
public record Rival(String name, String method, String lacks, Opener opener) implements Contender {
  /** Opens a rival. The site closes what it opens. */
  public interface Opener {
    Counters open(Site site, Shelf shelf) throws Exception;
  }
}
