package dev.headroom;

/**
 * A stored counter that {@link Headroom#search} has found.
 *
 * @param cursor pass it to {@link Headroom#search} to continue after this counter
 * @param counter the counter, which works in every call
 */
public record FoundCounter(String cursor, Counter counter) {}
