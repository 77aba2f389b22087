package dev.headroom;

/**
 * Follows one write from its call to its answer, for a trace. It comes from {@link
 * HeadroomListener#onCall}, and hears of exactly one end: on the calling thread unless the call is
 * {@link Mode#ASYNC}, and before the caller does.
 */
public interface CallListener {
  /** Follows nothing, and costs nothing. */
  CallListener NONE = new CallListener() {};

  /** How a write was called. */
  enum Mode {
    /** On its own, by a caller that waits. */
    BLOCKING,
    /** On its own, through {@link Headroom#async()}. */
    ASYNC,
    /** In the caller's transaction. */
    JOINED
  }

  /**
   * A transaction has its connection and takes the call up. The whole batch waits for this method.
   *
   * @param batch the same for all the calls of this attempt, and for no others
   * @param batchSize how many those are
   */
  default void onAttempt(long batch, int batchSize) {}

  /** The call got its verdict. Joined, that stands only if the caller then commits. */
  default void onOutcome(Outcome outcome) {}

  /** The call ended in an exception. */
  default void onFailure(Throwable failure) {}
}
