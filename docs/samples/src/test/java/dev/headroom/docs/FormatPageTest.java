package dev.headroom.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Limit;
import dev.headroom.Window;
import dev.headroom.jdbi.JdbiHeadroom;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;

/** The JSON in docs/format.md is what Headroom stores. */
class FormatPageTest {
  private static final Pattern JSON_BLOCK = Pattern.compile("```json\\R(.*?)```", Pattern.DOTALL);

  @Test
  void theExamplesAreStoredBodies() throws IOException, SQLException {
    JdbcDataSource h2 = new JdbcDataSource();
    h2.setURL("jdbc:h2:mem:format;DB_CLOSE_DELAY=-1");
    Clock clock = Clock.fixed(Instant.parse("2030-05-15T03:00:00Z"), ZoneOffset.UTC);
    Counter spend =
        Limit.named("spend").per(Window.day(ZoneId.of("Asia/Seoul"))).of(100).counter("m-1");
    try (JdbiHeadroom headroom = JdbiHeadroom.builder(h2).installSchema().clock(clock).build()) {
      headroom.reserve("order-1", Duration.ofMinutes(10), spend.line(30)).orThrow();
      headroom.confirm("order-1", spend.line(20)).orThrow();
    }

    List<String> stored = new ArrayList<>();
    try (Connection connection = h2.getConnection();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT body FROM headroom_ledger")) {
      while (rows.next()) {
        stored.add(comparable(rows.getString(1)));
      }
    }
    String page = Files.readString(Path.of("../format.md"));
    assertThat(JSON_BLOCK.matcher(page).results().map(block -> comparable(block.group(1))))
        .hasSize(2)
        .isSubsetOf(stored);
  }

  private static String comparable(String json) {
    return json.replaceAll("\\s", "").replaceAll("\"(token|updatedBy)\":\\d+", "$1");
  }
}
