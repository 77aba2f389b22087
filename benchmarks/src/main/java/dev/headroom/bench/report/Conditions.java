package dev.headroom.bench.report;

/**
 * What a measurement ran on, and what disturbed it.
 *
 * @param machine which made the load
 * @param server the database and its version
 * @param steal the share of the processors' time that the hypervisor took
 * @param compiler the share of the time in which the JIT compiler still worked
 */
public record Conditions(String machine, String server, double steal, double compiler) {}
