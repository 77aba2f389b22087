package dev.headroom.spi;

/** A request's id: up to 255 bytes. */
public final class RequestId extends RowId {

  /** Wraps an id, with its tenant as that is stored. */
  public RequestId(String tenant, String text) {
    super(tenant, text);
  }
}
