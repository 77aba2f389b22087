package dev.headroom.internal.model;

import dev.headroom.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request's first call. A repeat must match all of it but the note.
 *
 * @param operation what was asked, or the undo that came before it
 * @param original the request that a step with an id of its own names
 * @param lines one for each counter
 * @param terms what the lines do not tell: draws, the routes of a transfer, a lot's deadline
 * @param note the caller's text
 * @param forgotten whether a counter has been erased from it, and its terms and note with that
 */
public record Asked(
    Operation operation,
    @Nullable String original,
    List<Charge> lines,
    List<String> terms,
    @Nullable String note,
    boolean forgotten) {
  public Asked(
      Operation operation,
      @Nullable String original,
      List<Charge> lines,
      List<String> terms,
      @Nullable String note) {
    this(operation, original, lines, terms, note, false);
  }

  public Asked(Operation operation, @Nullable String original, List<Charge> lines) {
    this(operation, original, lines, List.of(), null);
  }
}
