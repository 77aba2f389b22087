package dev.headroom.internal.rules;

import dev.headroom.Operation;
import dev.headroom.internal.Amounts;
import dev.headroom.spi.Key;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** One line of a counter's history. */
public record Entry(
    Operation operation,
    Key requestId,
    @Nullable Key original,
    BigDecimal usedChange,
    BigDecimal limitChange) {
  public Entry {
    usedChange = Amounts.plain(usedChange);
    limitChange = Amounts.plain(limitChange);
  }
}
