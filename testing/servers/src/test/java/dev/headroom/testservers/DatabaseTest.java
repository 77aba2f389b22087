package dev.headroom.testservers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseTest {
  @ParameterizedTest
  @CsvSource({
    "jdbc:mysql://db:1/old?user=u&password=a/b, jdbc:mysql://db:1/fresh?user=u&password=a/b",
    "jdbc:mysql://db?serverTimezone=Asia/Seoul, jdbc:mysql://db/fresh?serverTimezone=Asia/Seoul",
    "jdbc:mariadb:sequential://db/, jdbc:mariadb:sequential://db/fresh",
    "jdbc:postgresql://[::1]:5432, jdbc:postgresql://[::1]:5432/fresh",
  })
  void replacesOnlyTheDatabaseName(String serverUrl, String expected) {
    assertThat(new Database(serverUrl, "fresh").url()).isEqualTo(expected);
  }

  @Test
  void refusesWhatIsNotAJdbcServerUrl() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Database("mysql://db/old", "fresh").create())
        .withMessageContaining("jdbc:mysql://host:port/database");
  }
}
