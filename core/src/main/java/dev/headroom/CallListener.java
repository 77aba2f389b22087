package dev.headroom;

/**
 * Observes one write from its start to its end, for example to trace it. {@link
 * HeadroomListener#onCall} creates it.
 *
 * <p>It gets exactly one call of {@link #onOutcome} or {@link #onFailure}, before the caller gets
 * the result. That call is made on the calling thread, unless the write is {@link Mode#ASYNC}.
 */
public interface CallListener {
  /** Does nothing, and costs nothing. */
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
   * An attempt at this call's batch has a connection, and begins. The whole batch waits for this
   * method, so keep it quick.
   *
   * @param batch identifies the attempt: all of its calls get the same number, and no other call
   *     does
   * @param batchSize how many calls the attempt has
   */
  default void onAttempt(long batch, int batchSize) {}

  /** The call got its verdict. A joined call's verdict is final only if the caller commits. */
  default void onOutcome(Outcome outcome) {}

  /** The call ended in an exception. */
  default void onFailure(Throwable failure) {}
}
