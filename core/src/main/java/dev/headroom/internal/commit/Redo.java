package dev.headroom.internal.commit;

/**
 * Ends an attempt whose assumption has proved wrong. The next attempt does without that assumption.
 */
public final class Redo extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final Ending ending;

  Redo(Ending ending) {
    super(ending.name(), null, false, false);
    this.ending = ending;
  }
}
