package dev.headroom.bench.driver;

import java.util.concurrent.Callable;

/**
 * A row of a comparison, before it is measured.
 *
 * @param group the case that it belongs to; empty if the workload has only one
 * @param name the contender
 * @param opener called once, unless {@code --only} leaves the contender out
 */
public record Entry(String group, String name, Callable<Turn> opener) {}
