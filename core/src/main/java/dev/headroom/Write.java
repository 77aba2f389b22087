package dev.headroom;

/** One call of {@link Writes} as a value, which a wrapper can pass on without knowing its kind. */
public interface Write {

  /** Returns which kind of write it is. */
  Operation operation();

  /** Makes the call. */
  <R> R on(Writes<R> writes);
}
