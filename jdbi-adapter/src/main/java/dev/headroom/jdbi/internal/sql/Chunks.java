package dev.headroom.jdbi.internal.sql;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.jdbi.internal.dialect.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Cuts the rows of a write into statements that are bounded in rows and in bytes. */
public final class Chunks {
  static final int MAX_ROWS = 1_024;

  /**
   * Drivers may double values by escaping them; this stays under the smallest usual packet limit.
   */
  public static final int MAX_BYTES = 1 << 20;

  private Chunks() {}

  /** Runs the statement on every chunk, and returns whether it returned true for all. */
  @CanIgnoreReturnValue
  static <T> boolean each(
      List<T> items,
      Function<T, @Nullable Object[]> toRow,
      int maxRows,
      Predicate<List<@Nullable Object[]>> statement) {
    boolean all = true;
    int bytes = 0;
    List<@Nullable Object[]> chunk = new ArrayList<>(Math.min(items.size(), maxRows));
    for (int i = 0; i < items.size(); i++) {
      @Nullable Object[] row = toRow.apply(items.get(i));
      chunk.add(row);
      for (Object value : row) {
        bytes += Sql.bytesOf(value);
      }
      if (chunk.size() == maxRows || bytes >= MAX_BYTES || i == items.size() - 1) {
        all &= statement.test(chunk);
        chunk.clear();
        bytes = 0;
      }
    }
    return all;
  }
}
