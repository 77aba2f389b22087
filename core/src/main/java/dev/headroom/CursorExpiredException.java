package dev.headroom;

import org.jspecify.annotations.Nullable;

/**
 * A reader cannot continue from its cursor without missing something. Either retention has removed
 * the next changes, or their record is damaged, or the database was restored from a backup that is
 * older than the cursor.
 */
public final class CursorExpiredException extends HeadroomException {
  private static final long serialVersionUID = 1L;

  private final String resumeAfter;

  /** Creates one from a description of the gap, and the cursor just past it. */
  public CursorExpiredException(String what, String resumeAfter, @Nullable Throwable cause) {
    super("%s. Read the levels anew, and go on after '%s'".formatted(what, resumeAfter), cause);

    this.resumeAfter = resumeAfter;
  }

  /** Returns the cursor just past the gap. Read the levels again, and then continue from here. */
  public String resumeAfter() {
    return resumeAfter;
  }
}
