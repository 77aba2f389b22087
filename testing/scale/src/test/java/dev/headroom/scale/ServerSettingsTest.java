package dev.headroom.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Counter;
import dev.headroom.SchemaException;
import dev.headroom.Stock;
import dev.headroom.TransactionRolledBackException;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.testservers.TestServer;
import java.time.Duration;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Server settings that change what a statement or an error means. */
class ServerSettingsTest {
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void aStatementBasedBinaryLogStopsTheStart(String kind) {
    try (TestServer server = TestServer.start(kind, "--", "--binlog-format=STATEMENT")) {
      assertThatThrownBy(() -> start(server.url()))
          .isInstanceOf(SchemaException.class)
          .hasMessageContaining("Set binlog_format to ROW or MIXED");

      Jdbi.create(server.url()).useHandle(h -> h.execute("SET GLOBAL binlog_format = MIXED"));
      try (JdbiHeadroom headroom = start(server.url())) {
        assertThat(headroom.restock("delivery", SHOES.line(1)).isApplied()).isTrue();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void aCallerIsToldWhenALockTimeoutRollsItsTransactionBack(String kind) {
    try (TestServer server =
            TestServer.start(
                kind, "--", "--innodb-rollback-on-timeout", "--innodb-lock-wait-timeout=1");
        JdbiHeadroom headroom = start(server.url());
        Handle holder = Jdbi.open(server.url());
        Handle caller = Jdbi.open(server.url())) {
      headroom.restock("delivery", SHOES.line(2)).orThrow();
      headroom.in(holder.begin()).deduct("first", SHOES.line(1)).orThrow();

      assertThatThrownBy(() -> headroom.in(caller.begin()).deduct("second", SHOES.line(1)))
          .isInstanceOf(TransactionRolledBackException.class);

      caller.rollback();
      holder.commit();
      assertThat(headroom.balance(SHOES).used()).isEqualTo("1");
    }
  }

  @Test
  void snapshotIsolationDoesNotFailACallerForContentionAndStaysOn() {
    try (TestServer server = TestServer.start("mariadb-11.8");
        JdbiHeadroom headroom = start(server.url());
        Handle caller = Jdbi.open(server.url())) {
      headroom.restock("delivery", SHOES.line(3)).orThrow();
      caller.begin().select("SELECT COUNT(*) FROM headroom_counter").mapTo(int.class).one();
      headroom.deduct("rival", SHOES.line(1)).orThrow();
      headroom.reserve("held", Duration.ofHours(1), SHOES.line(1)).orThrow();

      headroom.in(caller).confirm("held").orThrow();
      headroom.in(caller).deduct("last", SHOES.line(1)).orThrow();
      assertThat(headroom.in(caller).deduct("too-late", SHOES.line(1)).isApplied()).isFalse();

      assertThat(caller.select("SELECT @@innodb_snapshot_isolation").mapTo(int.class).one())
          .isOne();
      caller.commit();
      assertThat(headroom.balance(SHOES).used()).isEqualTo("3");
    }
  }

  private static JdbiHeadroom start(String url) {
    return JdbiHeadroom.builder(url).installSchema().sweeper(false).build();
  }
}
