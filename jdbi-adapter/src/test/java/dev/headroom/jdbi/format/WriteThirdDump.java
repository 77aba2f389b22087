package dev.headroom.jdbi.format;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.jdbi.DatabaseKind;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

/**
 * Made the dump of format 3. A build never runs it, because of its name. Once a version that stores
 * format 3 is released, its dump must not be written again; copy this class for the next format.
 */
class WriteThirdDump {
  @Test
  void write() throws Exception {
    String url = DatabaseKind.H2.newDatabase();
    ThirdLedger.write(url);

    StringBuilder dump =
        new StringBuilder("-- The rows that 0.3.0 wrote for ThirdLedger. Do not edit.\n");
    try (Handle handle = Jdbi.open(url)) {
      for (String table : List.of("headroom_counter", "headroom_hold", "headroom_ledger")) {
        dump.append(insertOf(table, handle.select("SELECT * FROM " + table).mapToMap().list()));
      }
    }
    Files.writeString(Path.of("src/test/resources/dumps/schema-3-rows.sql"), dump);
  }

  private static String insertOf(String table, List<Map<String, Object>> rows) {
    assertThat(rows).as(table).isNotEmpty();
    return "\nINSERT INTO %s (%s) VALUES\n%s;\n"
        .formatted(
            table,
            String.join(", ", rows.get(0).keySet()),
            rows.stream()
                .map(
                    row ->
                        row.values().stream()
                            .map(WriteThirdDump::literal)
                            .collect(joining(", ", "(", ")")))
                .sorted()
                .collect(joining(",\n")));
  }

  /** {@link OldDatabase} respells these for each database. */
  private static String literal(Object value) {
    if (value instanceof byte[] bytes) {
      return "X'" + HexFormat.of().formatHex(bytes) + "'";
    }
    if (value instanceof BigDecimal amount) {
      return amount.toPlainString();
    }
    return value instanceof String text
        ? "'" + text.replace("'", "''") + "'"
        : String.valueOf(value);
  }
}
