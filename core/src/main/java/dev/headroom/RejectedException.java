package dev.headroom;

/** A rejection that {@link Outcome#orThrow()} turned into an exception. */
public final class RejectedException extends HeadroomException {
  private static final long serialVersionUID = 1L;

  private final transient Outcome.Rejected outcome;

  RejectedException(Outcome.Rejected outcome) {
    super(
        outcome.reason() + (outcome.shortfalls().isEmpty() ? "" : " " + outcome.shortfalls()),
        null);
    this.outcome = outcome;
  }

  /** Returns the rejection, with its reason and shortfalls. */
  public Outcome.Rejected outcome() {
    return outcome;
  }
}
