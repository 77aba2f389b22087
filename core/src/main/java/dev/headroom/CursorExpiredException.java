package dev.headroom;

/** Retention has removed changes that come after the cursor, so its reader has missed some. */
public final class CursorExpiredException extends HeadroomException {
  private static final long serialVersionUID = 1L;

  private final String resumeAfter;

  /** Creates it with the cursor that lies just past the gap. */
  public CursorExpiredException(String cursor, String resumeAfter) {
    super(
        "Retention has removed changes after the cursor '%s'. Read the levels anew, and go on after '%s'"
            .formatted(cursor, resumeAfter),
        null);
    this.resumeAfter = resumeAfter;
  }

  /** Returns the cursor that lies just past the gap. */
  public String resumeAfter() {
    return resumeAfter;
  }
}
