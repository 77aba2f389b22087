package dev.headroom.spi;

/**
 * One request in the ledger.
 *
 * @param id its identity within a tenant
 * @param writtenAt its last change, in epoch microseconds
 * @param body up to 8 MB that only the engine reads
 */
@SuppressWarnings("ArrayRecordComponent") // Passed through to the driver, and never compared.
public record RequestRow(Key id, long writtenAt, byte[] body) {}
