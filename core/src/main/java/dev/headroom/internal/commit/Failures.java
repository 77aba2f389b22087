package dev.headroom.internal.commit;

import dev.headroom.HeadroomException;
import dev.headroom.NotAppliedException;
import dev.headroom.OutcomeUnknownException;
import dev.headroom.TransactionRolledBackException;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreReader;
import java.util.Arrays;
import java.util.function.Function;

/** Says what a store's failure means to a caller, when no commit of Headroom's is involved. */
public final class Failures {
  private Failures() {}

  public static HeadroomException of(RuntimeException e, boolean joined) {
    if (e instanceof StoreException known && known.kind() == StoreException.Kind.ENDED) {
      return new OutcomeUnknownException(e.getMessage() + ". It may have been committed", e);
    }
    // A failed return to the savepoint is suppressed behind the error that called for it.
    boolean lost = isLost(e) || Arrays.stream(e.getSuppressed()).anyMatch(Failures::isLost);
    return joined && lost
        ? new TransactionRolledBackException(
            "The database gave up the whole transaction; run all of it again: " + e.getMessage(), e)
        : new NotAppliedException(
            "Nothing was changed: " + e.getMessage(),
            e instanceof Handover.Failed ? e.getCause() : e);
  }

  private static boolean isLost(Throwable failure) {
    return failure instanceof StoreException e
        && (e.kind() == StoreException.Kind.ROLLED_BACK
            || e.kind() == StoreException.Kind.UNAVAILABLE);
  }

  public static <T> T read(CounterStore store, boolean joined, Function<StoreReader, T> reads) {
    try {
      return store.read(reads);
    } catch (StoreException e) {
      throw of(e, joined);
    }
  }
}
