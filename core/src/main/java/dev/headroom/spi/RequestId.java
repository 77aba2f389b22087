package dev.headroom.spi;

/** A request's id: up to 255 bytes. */
public final class RequestId extends RowId {
  public RequestId(String tenant, String text) {
    super(tenant, text);
  }
}
