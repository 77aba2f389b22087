package dev.headroom.internal.model;

import dev.headroom.Operation;
import dev.headroom.spi.CounterId;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A request's first call. A repeat must match all of it but the note.
 *
 * @param operation the write, or a release or cancel that arrived before it
 * @param original the request that a step with an id of its own names
 * @param lines one for each counter
 * @param terms the rest of what a repeat must match: draws, the routes of a transfer, a lot's
 *     deadline
 * @param note the caller's text
 * @param forgotten whether a counter has been erased from the request, and the note with it
 * @param erased digests of the lines of such counters
 */
public record FirstCall(
    Operation operation,
    @Nullable String original,
    List<Charge> lines,
    List<String> terms,
    @Nullable String note,
    boolean forgotten,
    Erased erased) {
  public FirstCall(
      Operation operation,
      @Nullable String original,
      List<Charge> lines,
      List<String> terms,
      @Nullable String note) {
    this(operation, original, lines, terms, note, false, Erased.NONE);
  }

  public FirstCall(Operation operation, @Nullable String original, List<Charge> lines) {
    this(operation, original, lines, List.of(), null);
  }

  /** Returns whether a call with the same lines has the same terms too. */
  public boolean hasTerms(String tenant, List<String> others) {
    return erased.isUnknown() || terms.equals(termsWithout(tenant, others, Erased.notAmong(lines)));
  }

  FirstCall without(String tenant, Predicate<CounterId> gone) {
    return new FirstCall(
        operation,
        original,
        Charge.without(lines, gone),
        termsWithout(tenant, terms, gone),
        null,
        true,
        erased.plus(lines, gone));
  }

  /** A term is a word and its argument. Only an argument that is a counter has a slash. */
  private static List<String> termsWithout(
      String tenant, List<String> terms, Predicate<CounterId> gone) {
    return terms.stream()
        .map(
            term -> {
              int start = term.indexOf(' ') + 1;
              CounterId counter = new CounterId(tenant, term.substring(start), null);
              return term.contains("/") && gone.test(counter)
                  ? term.substring(0, start) + Erased.digest(counter, "")
                  : term;
            })
        .toList();
  }
}
