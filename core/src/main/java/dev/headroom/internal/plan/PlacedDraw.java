package dev.headroom.internal.plan;

import dev.headroom.Draw;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.spi.CounterId;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A draw whose sources have been placed in their windows.
 *
 * @param draw as the caller gave it
 * @param sources in its order, without amounts
 */
public record PlacedDraw(Draw draw, List<Charge> sources) {
  /**
   * Only a new request is checked. By the time of a repeat, a named window may have become the
   * present one.
   */
  void requireDistinctSources() {
    if (sources.stream().map(source -> List.of(source.counter(), source.lots())).distinct().count()
        < sources.size()) {
      throw new IllegalArgumentException(
          "sources must list each counter once, but at names a window that is listed already: "
              + draw.sources());
    }
  }

  /** Returns what a repeat must match. An unnamed window is no part of that. */
  Stream<String> terms() {
    String what =
        "draw "
            + draw.amount().toPlainString()
            + (draw.isWhole() ? " whole" : " atLeast " + draw.least().toPlainString());
    return Stream.concat(
        Stream.of(what),
        sources.stream()
            .flatMap(
                source ->
                    terms(
                        "from",
                        source.named() ? source.counter() : source.series(),
                        source.lot())));
  }

  /** Returns the terms that name a counter, and a lot by its key, which has no slash. */
  public static Stream<String> terms(String word, CounterId counter, @Nullable String lot) {
    String first = word + " " + counter;
    return lot == null ? Stream.of(first) : Stream.of(first, "lot " + LotInfo.keyOf(lot));
  }

  /** Returns a charge of this amount on the source. */
  static Charge share(Charge source, BigDecimal amount) {
    String lot = source.lot();
    return source.of(amount).naming(lot == null ? Map.of() : Map.of(lot, Amounts.plain(amount)));
  }
}
