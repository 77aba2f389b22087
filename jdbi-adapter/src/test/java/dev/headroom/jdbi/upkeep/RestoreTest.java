package dev.headroom.jdbi.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.headroom.Change;
import dev.headroom.CursorExpiredException;
import dev.headroom.Headroom;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.OnEveryDatabase;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A cursor from a past that the database no longer has. */
class RestoreTest extends OnEveryDatabase {
  private static final List<String> TABLES = List.of("headroom_counter", "headroom_ledger");

  @ParameterizedTest
  @CsvSource({"x, 0, false", "x, 3, false", "y, 3, false", "x, 0, true", "y, 3, true"})
  void aFeedSaysSoHoweverItHasGrownSince(String writer, int commits, boolean ofAll) {
    String kept;
    String lost;
    try (JdbiHeadroom headroom = builder().build()) {
      kept = deliver(headroom, "x", "kept", ofAll);
      backUp();
      lost = deliver(headroom, "x", "lost", ofAll);
    }
    restore();

    try (JdbiHeadroom headroom = builder().build()) {
      for (int i = 0; i < commits; i++) {
        deliver(headroom, writer, "since-" + i, ofAll);
      }
      BiFunction<String, Integer, List<Change>> feed = feed(headroom, "x", ofAll);
      CursorExpiredException gap =
          catchThrowableOfType(CursorExpiredException.class, () -> feed.apply(lost, 10));

      assertThat(gap).hasMessageContainingAll("ahead", "restored");
      assertThat(feed.apply(kept, 10)).hasSize(ofAll || writer.equals("x") ? commits : 0);
      deliver(headroom, "x", "next", ofAll);
      assertThat(feed.apply(gap.resumeAfter(), 10)).map(Change::requestId).containsExactly("next");
    }
  }

  @Test
  void aHistorySaysSo() {
    long kept;
    long lost;
    try (JdbiHeadroom headroom = builder().build()) {
      headroom.restock("kept", SHOES.line(1)).orThrow();
      backUp();
      headroom.restock("lost", SHOES.line(1)).orThrow();
      kept = headroom.history(SHOES, 0, 10).get(0).cursor();
      lost = headroom.history(SHOES, 0, 10).get(1).cursor();
    }
    restore();

    try (JdbiHeadroom headroom = builder().build()) {
      assertThat(headroom.history(SHOES, kept, 10)).isEmpty();
      assertThatThrownBy(() -> headroom.history(SHOES, lost, 10))
          .isInstanceOf(CursorExpiredException.class)
          .hasMessageContainingAll("ahead", "restored");
    }
  }

  @Test
  void aForgottenTenantSpoilsNoCursor() {
    try (JdbiHeadroom headroom = builder().build()) {
      String ofAll = deliver(headroom, "x", "first", true);
      String own = deliver(headroom, "x", "second", false);
      headroom.maintenance().forgetTenant("x");
      headroom.tenant("x").restock("anew", SHOES.line(1)).orThrow();

      assertThat(headroom.maintenance().changes(ofAll, 10)).hasSize(1);
      assertThat(headroom.tenant("x").changes(own, 10)).hasSize(1);
    }
  }

  @Test
  void aCursorWithoutATokenStillWorks() {
    try (JdbiHeadroom headroom = builder().build()) {
      String cursor = deliver(headroom, "x", "first", false);
      String ofFormat2 = cursor.substring(0, cursor.lastIndexOf(':'));
      deliver(headroom, "x", "second", false);

      assertThat(headroom.tenant("x").changes(ofFormat2, 10))
          .map(Change::requestId)
          .containsExactly("second");
      assertThatThrownBy(() -> headroom.tenant("x").changes("9" + ofFormat2, 10))
          .hasMessageContaining("ahead");
    }
  }

  /** Returns the cursor of the delivery. */
  private static String deliver(Headroom headroom, String tenant, String id, boolean ofAll) {
    headroom.tenant(tenant).restock(id, SHOES.line(1)).orThrow();
    List<Change> changes = feed(headroom, tenant, ofAll).apply("", 100);
    return changes.get(changes.size() - 1).cursor();
  }

  private static BiFunction<String, Integer, List<Change>> feed(
      Headroom headroom, String tenant, boolean ofAll) {
    return ofAll ? headroom.maintenance()::changes : headroom.tenant(tenant)::changes;
  }

  private static void backUp() {
    TABLES.forEach(
        table -> execute("CREATE TABLE old_%1$s AS SELECT * FROM %1$s".formatted(table)));
  }

  private static void restore() {
    for (String table : TABLES) {
      execute("DELETE FROM " + table);
      execute("INSERT INTO %1$s SELECT * FROM old_%1$s".formatted(table));
      execute("DROP TABLE old_" + table);
    }
  }
}
