package dev.headroom.micrometer;

import dev.headroom.NotAppliedException;
import dev.headroom.OutcomeUnknownException;
import dev.headroom.OverloadedException;
import dev.headroom.RequestConflictException;
import dev.headroom.TransactionRolledBackException;
import java.util.Locale;

/** The words that metrics and traces share. None comes from a caller. */
final class TagValues {
  enum Failure {
    OVERLOADED,
    NOT_APPLIED,
    OUTCOME_UNKNOWN,
    ROLLED_BACK,
    CONFLICT,
    OTHER;

    static Failure of(Throwable failure) {
      if (failure instanceof NotAppliedException) {
        return failure instanceof OverloadedException ? OVERLOADED : NOT_APPLIED;
      }
      if (failure instanceof OutcomeUnknownException) {
        return OUTCOME_UNKNOWN;
      }
      if (failure instanceof TransactionRolledBackException) {
        return ROLLED_BACK;
      }
      return failure instanceof RequestConflictException ? CONFLICT : OTHER;
    }
  }

  private TagValues() {}

  static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
