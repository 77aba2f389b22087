package dev.headroom;

/** The id was already used for another operation or other lines. The call changed nothing. */
public final class RequestConflictException extends HeadroomException {
  private static final long serialVersionUID = 1L;

  private final String requestId;

  /**
   * Creates one.
   *
   * @param difference the end of the message "Request id 'x' was already used ...", such as "with
   *     other lines"
   */
  public RequestConflictException(String requestId, String difference) {
    super("Request id '" + requestId + "' was already used " + difference, null);
    this.requestId = requestId;
  }

  /** Returns the id that was already used. */
  public String requestId() {
    return requestId;
  }
}
