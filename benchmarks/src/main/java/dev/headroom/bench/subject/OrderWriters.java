package dev.headroom.bench.subject;

import dev.headroom.Headroom;
import dev.headroom.bench.rivals.Orders;
import dev.headroom.bench.servers.Sandbox;
import dev.headroom.jdbi.BatchWriter;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.spring.SpringHeadroom;
import java.util.List;
import java.util.function.Function;
import org.springframework.jdbc.core.JdbcTemplate;

/** Views, by order id, that put the order's rows in the shared commit. */
final class OrderWriters {
  private OrderWriters() {}

  static Function<String, Headroom> onJdbc(JdbiHeadroom headroom, Orders orders) {
    BatchWriter<String> writer = (connection, applied) -> orders.write(connection, values(applied));
    return id -> headroom.with(writer, id);
  }

  static Function<String, Headroom> onSpring(
      SpringHeadroom headroom, Sandbox database, Orders orders) {
    JdbcTemplate jdbc = new JdbcTemplate(database.pool());
    BatchWriter<String> writer =
        (connection, applied) -> orders.write(jdbc::update, values(applied));
    return id -> headroom.with(writer, id);
  }

  private static List<String> values(List<BatchWriter.Entry<String>> applied) {
    return applied.stream().map(BatchWriter.Entry::value).toList();
  }
}
