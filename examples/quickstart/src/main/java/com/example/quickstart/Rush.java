package com.example.quickstart;

import dev.headroom.Balance;
import java.util.Locale;

/** More requests for {@code amount} than {@code limit} has room for, and what came of them. */
record Rush(String title, long limit, long amount, Tally tally, Balance balance) {
  long oversold() {
    return Math.max(0, tally.applied() * amount - limit);
  }

  /** All that fits was applied, no more, no id twice, and the database agrees with the callers. */
  boolean isExact() {
    return tally.applied() == limit / amount
        && tally.replayed() == tally.repeats()
        && balance.used().longValueExact() == tally.applied() * amount;
  }

  String report() {
    return String.format(
        Locale.ROOT,
        """
        %s
          requests %,9d  from %d threads, %,d of them sent twice
          applied  %,9d
          rejected %,9d
          replayed %,9d
          oversold %,9d
          used     %,9.0f  in the database: %s
          rate     %,9.0f  calls/s
        """,
        title,
        tally.requests(),
        Tally.CALLERS,
        tally.repeats(),
        tally.applied(),
        tally.rejected(),
        tally.replayed(),
        oversold(),
        balance.used(),
        isExact() ? "exact" : "MISCOUNTED",
        tally.callsPerSecond());
  }
}
