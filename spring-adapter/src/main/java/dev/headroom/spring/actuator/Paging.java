package dev.headroom.spring.actuator;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/** The two fields by which a request asks for a part of a listing. */
record Paging(Field after, Field max) {
  private static final int USUAL = 50;
  private static final int MOST = 500;
  private static final int MAX_CURSOR_BYTES = 2_000;

  /**
   * A part of a listing.
   *
   * @param items the entries of this part
   * @param next the {@code after} of the next part; null at the end
   */
  record Page(List<?> items, @Nullable String next) implements OperationResponseBody {}

  private int size() {
    return (int) max.number(1, MOST, USUAL);
  }

  private String cursor() {
    return after.isGiven() ? after.text(MAX_CURSOR_BYTES) : "";
  }

  <T> Page of(BiFunction<String, Integer, List<T>> listing, Function<T, ?> cursorOf) {
    return of(listing, cursorOf, items -> items);
  }

  /** Reads one item more than it returns, to know whether there are more. */
  <T> Page of(
      BiFunction<String, Integer, List<T>> listing,
      Function<T, ?> cursorOf,
      Function<List<T>, List<?>> shown) {
    int size = size();
    List<T> items = after.blamedFor(() -> listing.apply(cursor(), size + 1));
    return items.size() <= size
        ? new Page(shown.apply(items), null)
        : new Page(
            shown.apply(items.subList(0, size)), cursorOf.apply(items.get(size - 1)).toString());
  }

  /** Pages a list that Headroom returns whole, by the number of items to skip. */
  Page of(List<?> all) {
    int from = (int) Math.min(after.number(0, Integer.MAX_VALUE, 0), all.size());
    int to = Math.min(from + size(), all.size());
    return new Page(all.subList(from, to), to < all.size() ? Integer.toString(to) : null);
  }
}
