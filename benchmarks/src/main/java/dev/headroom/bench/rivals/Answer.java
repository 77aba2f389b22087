package dev.headroom.bench.rivals;

/** What a caller was told. */
public enum Answer {
  APPLIED,
  /** It was told that there is not enough. */
  REJECTED,
  /** It was turned away for contention, with no verdict. */
  REFUSED;

  public static Answer of(boolean applied) {
    return applied ? APPLIED : REJECTED;
  }
}
