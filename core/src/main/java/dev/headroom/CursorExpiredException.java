package dev.headroom;

import org.jspecify.annotations.Nullable;

/**
 * A reader cannot go on from its cursor and miss nothing: retention has removed the next changes,
 * their record is damaged, or the cursor is from a past that a restore has undone.
 */
public final class CursorExpiredException extends HeadroomException {
  private static final long serialVersionUID = 1L;

  private final String resumeAfter;

  /** Creates it with what has happened, and the cursor that lies just past the gap. */
  public CursorExpiredException(String what, String resumeAfter, @Nullable Throwable cause) {
    super("%s. Read the levels anew, and go on after '%s'".formatted(what, resumeAfter), cause);

    this.resumeAfter = resumeAfter;
  }

  /** Returns the cursor that lies just past the gap. */
  public String resumeAfter() {
    return resumeAfter;
  }
}
