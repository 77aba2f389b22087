package dev.headroom.internal.model;

import dev.headroom.spi.CounterId;

/** A page of a counter's history that has an entry under some request's id. */
public record Link(CounterId counter, long page) {}
