package dev.headroom;

/** The counters of one name. */
public sealed interface CounterFamily permits Stock, Limit {
  /** Returns the name of the stock or the limit. */
  String name();

  /** Returns the counter of one key. */
  Counter counter(String key);
}
