package dev.headroom;

/** The present state of a recorded request. */
public enum RequestState {
  /** An open hold, or an allocation. */
  HELD,
  /** A hold that was confirmed or settled, or an allocation of which all was captured. */
  CONFIRMED,
  /** Any other request that took effect. */
  APPLIED,
  /** It took nothing; its outcome says why. */
  REJECTED,
  /** A hold that was released. What had been captured of it stays used. */
  RELEASED,
  /**
   * A hold that reached its deadline. {@code confirmOrRetake}, {@code allocate} and {@code settle}
   * still accept it.
   */
  EXPIRED,
  /** All of it was undone. */
  CANCELLED
}
