package dev.headroom.bench.subject;

import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.bench.report.Figures;
import dev.headroom.bench.servers.Jdbc;
import dev.headroom.bench.servers.Site;
import dev.headroom.jdbi.JdbiHeadroom;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The blocking ways to reach one set of Headroom's tables, by name. */
final class Interfaces {

  /** One way to make a call. */
  interface Way {
    <T> T call(Function<Headroom, T> call) throws SQLException;
  }

  private Interfaces() {}

  static Map<String, Way> of(Site site, HeadroomCounters counters) {
    JdbiHeadroom headroom = counters.headroom();
    Map<String, Way> ways = new LinkedHashMap<>();
    ways.put(
        "plain",
        new Way() {
          @Override
          public <T> T call(Function<Headroom, T> call) {
            return call.apply(headroom);
          }
        });
    ways.put(
        "joined",
        new Way() {
          @Override
          public <T> T call(Function<Headroom, T> call) throws SQLException {
            return Jdbc.transaction(
                counters.database().pool(), connection -> call.apply(headroom.in(connection)));
          }
        });
    ways.put("spring", new SpringApp(site, counters.database())::inTransaction);
    return ways;
  }

  /** Returns one unit of each of the first items. */
  static List<Line> lines(int items) {
    return IntStream.range(0, items).mapToObj(item -> Catalog.counter(item).line(1)).toList();
  }

  static String count(int number, String noun) {
    return Figures.of(number) + " " + noun + (number == 1 ? "" : "s");
  }
}
