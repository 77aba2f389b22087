package dev.headroom.internal.commit;

/**
 * Ends an attempt that rested on something which has proved wrong. Another attempt will do better.
 */
public final class Redo extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** What has proved wrong. */
  public enum Why {
    /** A counter was not as cached, or an id was in use. */
    CACHE_MISS("A cached counter was out of date, or a request was repeated"),
    /** The cached row looked fresh, but the real row's limit is due for a refresh. */
    LIMIT_DUE("A limit was due for a refresh"),
    /** The next attempt must check the holds. */
    HOLDS_CHANGED("A hold was confirmed or expired meanwhile"),
    VERDICTS_CHANGED("An outcome changed after its writer had run"),
    /** The next attempt must be able to undo a part of the writers' rows. */
    WRITER_TROUBLE("A writer failed or was too slow");

    private final String message;

    Why(String message) {
      this.message = message;
    }
  }

  private final Why why;

  Redo(Why why) {
    super(why.message, null, false, false);
    this.why = why;
  }

  public Why why() {
    return why;
  }
}
