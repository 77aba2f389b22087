package dev.headroom;

import dev.headroom.internal.Texts;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Definition;

/**
 * A family of counters that start empty and are filled by {@code restock}: goods, seats, points.
 *
 * @param name 1 to 255 UTF-8 bytes
 */
public record Stock(String name) implements CounterFamily {

  /** Checks the name. */
  public Stock {
    Texts.checked("name", name);
  }

  /** Returns the stock of this name. It need not be created or registered. */
  public static Stock named(String name) {
    return new Stock(name);
  }

  /** Returns the counter of one item. The key is 1 to 255 UTF-8 bytes, compared exactly. */
  @Override
  public Counter counter(String key) {
    return new DefinedCounter(Definition.ofStock(name), key);
  }
}
