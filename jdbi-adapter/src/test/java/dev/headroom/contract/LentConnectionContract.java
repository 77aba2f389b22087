package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.HeadroomException;
import dev.headroom.jdbi.BatchWriter;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.SqlFixture;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The connection that a caller's code is given behaves as JDBC says, and loses nothing. */
abstract class LentConnectionContract extends SqlTopic {
  private static final String INSERT = "INSERT INTO shop_order (id) VALUES (?)";

  enum Lender {
    WRITER,
    ASYNC_WRITER,
    JOINED_WRITER,
    WRITER_OF_A_REJECTION,
    IN_TRANSACTION
  }

  private interface Work {
    void on(Connection connection) throws SQLException;
  }

  LentConnectionContract(SqlFixture fixture) {
    super(fixture);
  }

  @ParameterizedTest
  @EnumSource
  void everyObjectLeadsBackToTheOneThatMadeIt(Lender lender) throws SQLException {
    run(
        lender,
        connection -> {
          assertThat(connection.unwrap(Connection.class)).isSameAs(connection);
          assertThat(connection.getMetaData().getConnection()).isSameAs(connection);
          try (PreparedStatement insert =
              connection.prepareStatement(INSERT, Statement.RETURN_GENERATED_KEYS)) {
            insert.setInt(1, 1);
            insert.executeUpdate();
            assertThat(insert.getGeneratedKeys().getStatement()).isSameAs(insert);
            assertThat(insert.unwrap(PreparedStatement.class)).isSameAs(insert);
            assertThat(insert.getConnection()).isSameAs(connection);
          }
          try (PreparedStatement query = connection.prepareStatement("SELECT id FROM shop_order")) {
            assertThat(query.executeQuery().getStatement()).isSameAs(query);
            query.execute();
            ResultSet rows = query.getResultSet();
            assertThat(rows.getStatement()).isSameAs(query);
            assertThat(rows.unwrap(ResultSet.class)).isSameAs(rows);
            assertThat(rows.getMetaData().getColumnCount()).isOne();
          }
          try (ResultSet types = connection.getMetaData().getTableTypes()) {
            Statement drivers = types.getStatement();
            assertThat(types.getStatement()).isSameAs(drivers);
            assertThat(drivers == null ? connection : drivers.getConnection()).isSameAs(connection);
          }
        });

    assertThat(orders()).containsExactly(1);
  }

  @ParameterizedTest
  @EnumSource
  void aBatchThatWasNeverExecutedFailsTheCall(Lender lender) {
    Work leftOpen = connection -> connection.createStatement().addBatch(INSERT.replace('?', '1'));
    Work closedWithARest =
        connection -> {
          try (PreparedStatement insert = connection.prepareStatement(INSERT)) {
            add(insert, 1);
            insert.executeBatch();
            add(insert, 2);
          }
        };

    for (Work work : new Work[] {leftOpen, closedWithARest}) {
      assertThatThrownBy(() -> run(lender, work))
          .isInstanceOfAny(HeadroomException.class, CompletionException.class)
          .hasMessageContaining("executeBatch()");
    }

    assertThat(orders()).isEmpty();
    assertThat(jdbi.request("order")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aBatchMayBeCleared(Lender lender) throws SQLException {
    run(
        lender,
        connection -> {
          try (PreparedStatement insert = connection.prepareStatement(INSERT)) {
            add(insert, 1);
            insert.executeLargeBatch();
            add(insert, 2);
            insert.clearBatch();
          }
        });

    assertThat(orders()).containsExactly(1);
  }

  private static void add(PreparedStatement insert, int id) throws SQLException {
    insert.setInt(1, id);
    insert.addBatch();
  }

  private void run(Lender lender, Work work) throws SQLException {
    JdbiHeadroom writing =
        jdbi.with(
            new BatchWriter<String>() {
              @Override
              public void write(Connection connection, List<Entry<String>> applied)
                  throws SQLException {
                work.on(connection);
              }

              @Override
              public void writeRejected(Connection connection, List<Entry<String>> rejected)
                  throws SQLException {
                work.on(connection);
              }
            },
            "");
    switch (lender) {
      case WRITER -> writing.deduct("order", SHOES.line(1)).orThrow();
      case ASYNC_WRITER -> writing.async().deduct("order", SHOES.line(1)).join().orThrow();
      case WRITER_OF_A_REJECTION ->
          assertThat(writing.deduct("order", SHOES.line(11)).isApplied()).isFalse();
      case JOINED_WRITER -> {
        Connection caller = begin();
        try {
          writing.in(caller).deduct("order", SHOES.line(1)).orThrow();
        } finally {
          caller.commit();
        }
      }
      case IN_TRANSACTION ->
          jdbi.inTransaction(
              (connection, joined) -> {
                work.on(connection);
                return joined.deduct("order", SHOES.line(1)).orThrow();
              });
    }
  }
}
