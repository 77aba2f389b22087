package dev.headroom.spi;

/** The name of a run of ledger rows that belongs to no request or counter, such as a feed. */
public final class LogId extends RowId {
  /** Wraps a stored tenant and name. */
  public LogId(String tenant, String text) {
    super(tenant, text);
  }
}
