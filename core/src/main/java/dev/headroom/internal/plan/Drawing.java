package dev.headroom.internal.plan;

import dev.headroom.Draw;
import dev.headroom.internal.model.Charge;
import java.util.List;
import java.util.stream.Stream;

/**
 * A draw whose sources have been placed in their windows.
 *
 * @param draw as the caller gave it
 * @param sources in its order, without amounts
 */
public record Drawing(Draw draw, List<Charge> sources) {
  /** Only a new request is held to this: by its repeat, a named window may be the present one. */
  void requireDistinctSources() {
    if (Charge.amounts(sources).size() < sources.size()) {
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
            .map(source -> "from " + (source.named() ? source.counter() : source.series())));
  }
}
