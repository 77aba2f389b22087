package dev.headroom.internal;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;

/** Checks the bounds of amounts, and gives equal amounts the same form. */
public final class Amounts {
  /** More than any counter can have. */
  public static final BigDecimal UNBOUNDED = BigDecimal.TEN.pow(30);

  public static final int MAX_DECIMALS = 8;

  private static final int MAX_WHOLE_DIGITS = 20;
  private static final int MAX_SCALE = 38;

  /**
   * Stripping zeros is quadratic, so a number with more bits than this is refused without
   * stripping.
   */
  private static final int MAX_UNSCALED_BITS = 4096;

  private Amounts() {}

  /** Returns a user's amount in its plain form, or throws if it is out of bounds. */
  public static BigDecimal checked(String field, BigDecimal amount) {
    requireNonNull(amount, field);
    if (amount.signum() == 0) {
      return BigDecimal.ZERO;
    }
    if (amount.signum() < 0) {
      throw new IllegalArgumentException(field + " must be 0 or more");
    }
    if (amount.unscaledValue().bitLength() <= MAX_UNSCALED_BITS
        && (long) amount.precision() - amount.scale() <= MAX_WHOLE_DIGITS
        && (amount.scale() <= MAX_DECIMALS
            || amount.stripTrailingZeros().scale() <= MAX_DECIMALS)) {
      return plain(amount);
    }
    throw new IllegalArgumentException(
        "%s must have at most %s digits before the point and %s after it"
            .formatted(field, MAX_WHOLE_DIGITS, MAX_DECIMALS));
  }

  /** As {@link #checked}, for an amount that may be negative. */
  public static BigDecimal checkedSigned(String field, BigDecimal amount) {
    return requireNonNull(amount, field).signum() < 0
        ? checked(field, amount.negate()).negate()
        : checked(field, amount);
  }

  /** Drops trailing zeros and any exponent, so that equal amounts are {@code equals}. */
  public static BigDecimal plain(BigDecimal amount) {
    return plain("amount", amount);
  }

  /** As {@link #plain(BigDecimal)}, for a field that a user can fill. */
  public static BigDecimal plain(String field, BigDecimal amount) {
    if (amount.scale() == 0) {
      return amount;
    }
    BigDecimal stripped =
        amount.unscaledValue().bitLength() <= MAX_UNSCALED_BITS
            ? amount.stripTrailingZeros()
            : amount;
    // Writing such a number out, or adding to it, would take minutes.
    if (Math.abs((long) stripped.scale()) > MAX_SCALE) {
      throw new IllegalArgumentException(field + " has far more digits than a counter can hold");
    }
    return stripped.scale() < 0 ? stripped.setScale(0) : stripped;
  }
}
