package dev.headroom.internal.model;

import dev.headroom.Operation;
import dev.headroom.internal.Amounts;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** One line of a counter's history. */
public record Entry(
    Operation operation,
    String requestId,
    @Nullable String original,
    BigDecimal usedChange,
    BigDecimal limitChange) {
  public Entry {
    usedChange = Amounts.plain(usedChange);
    limitChange = Amounts.plain(limitChange);
  }
}
