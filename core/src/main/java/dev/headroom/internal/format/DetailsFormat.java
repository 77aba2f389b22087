package dev.headroom.internal.format;

import dev.headroom.internal.model.Details;
import dev.headroom.spi.CounterRow;

/** A counter's details as one column, which is empty if it has none. */
public final class DetailsFormat {
  private DetailsFormat() {}

  public static String encode(Details details) {
    return details.equals(Details.NONE)
        ? ""
        : Json.write(
            out -> {
              Json.unlessZero(out, "lapsedAt", details.lapsedAt());
              Json.parts(out, "parts", details.parts());
              Json.texts(out, "spared", details.spared());
            });
  }

  public static Details decode(CounterRow row) {
    return row.details().isEmpty()
        ? Details.NONE
        : Json.read(
            row.details(),
            () -> "counter " + row.id(),
            body ->
                new Details(body.parts("parts"), body.number("lapsedAt", 0), body.texts("spared")));
  }
}
