package dev.headroom.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.headroom.spi.StoreWriter;

/** A caller's writer, and what one call passes to it. */
public record Attachment(StoreWriter<?> writer, Object value) {
  public Attachment {
    requireNonNull(writer, "writer");
    requireNonNull(value, "value");
  }
}
