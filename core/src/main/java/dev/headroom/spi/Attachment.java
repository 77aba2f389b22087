package dev.headroom.spi;

/** Work of the caller's that shares a write's transaction. */
public interface Attachment {}
