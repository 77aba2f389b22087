package dev.headroom;

/** The queue is full, so the call was refused at once. It changed nothing. */
public final class OverloadedException extends NotAppliedException {
  private static final long serialVersionUID = 1L;

  /** Creates one, as a wrapper or a test may. */
  public OverloadedException(String message) {
    super(message, null);
  }
}
