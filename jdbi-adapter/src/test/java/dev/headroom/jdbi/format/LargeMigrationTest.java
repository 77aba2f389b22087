package dev.headroom.jdbi.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.jdbi.DatabaseKind;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("large")
class LargeMigrationTest {
  @Test
  void aMillionRequestsAreCopiedInASmallHeap() throws SQLException {
    OldDatabase database = OldDatabase.of(DatabaseKind.MYSQL);
    database.execute(
        """
        INSERT INTO headroom_ledger (tenant, ledger_key, written_at, body)
        WITH RECURSIVE n (i) AS (SELECT 1000 UNION ALL SELECT i + 1 FROM n WHERE i < 1999)
        SELECT 'large', CONCAT(a.i, b.i), l.written_at, l.body FROM n a, n b, headroom_ledger l
        WHERE l.tenant <> '' AND l.ledger_key = 'restock' ORDER BY 2
        """);
    database.run("V1_1", "V3");

    long start = System.nanoTime();
    database.copy();
    System.out.printf("Copied in %d ms%n", (System.nanoTime() - start) / 1_000_000);

    assertThat(database.count("headroom_ledger WHERE tenant = 'large' AND body LIKE '%RESTOCK%'"))
        .isEqualTo(1_000_000);
  }
}
