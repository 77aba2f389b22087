package dev.headroom;

/** Where a recorded request stands now. */
public enum RequestState {
  /** An open hold. */
  HELD,
  /** A hold that was confirmed or settled. */
  CONFIRMED,
  /** Any other request that took effect. */
  APPLIED,
  REJECTED,
  RELEASED,
  EXPIRED,
  CANCELLED
}
