package dev.headroom.internal.model;

import dev.headroom.internal.Amounts;
import java.math.BigDecimal;

/** A counter's {@code limit} and {@code used}, or a change of them. */
public record Figures(BigDecimal limit, BigDecimal used) {
  public static final Figures NONE = new Figures(BigDecimal.ZERO, BigDecimal.ZERO);

  public Figures {
    limit = Amounts.plain(limit);
    used = Amounts.plain(used);
  }

  public Figures plus(Figures other) {
    return new Figures(limit.add(other.limit), used.add(other.used));
  }

  public Figures minus(Figures other) {
    return new Figures(limit.subtract(other.limit), used.subtract(other.used));
  }

  public Figures min(Figures other) {
    return new Figures(limit.min(other.limit), used.min(other.used));
  }

  public Figures max(Figures other) {
    return new Figures(limit.max(other.limit), used.max(other.used));
  }
}
