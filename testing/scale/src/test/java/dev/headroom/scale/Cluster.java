package dev.headroom.scale;

import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.Headroom;
import dev.headroom.HeadroomBuilder;
import dev.headroom.contract.JoinableFixture;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.testservers.TestServer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Jdbi;

/**
 * Three Galera nodes with the server's default settings. As a fixture it is the set-up that
 * docs/scaling.md recommends: every connection goes to the first node that is up.
 */
final class Cluster implements JoinableFixture<JdbiHeadroom> {
  private final TestServer cluster = TestServer.start("galera");
  final List<TestServer> nodes = cluster.nodes();
  private final HikariDataSource pool = new HikariDataSource();

  Cluster() {
    pool.setJdbcUrl(urlFrom(0));
    pool.setMaximumPoolSize(35);
    pool.setMinimumIdle(1);
    JdbiHeadroom.builder(pool).installSchema().sweeper(false).build().close();
  }

  /** Returns a URL that prefers this node, and falls back on the others. */
  String urlFrom(int node) {
    String hosts =
        List.of(node, node + 1, node + 2).stream()
            .map(i -> nodes.get(i % 3).url().split("/", -1)[2])
            .collect(Collectors.joining(","));
    return nodes.get(node).url().replaceFirst("//[^/]+", "sequential://" + hosts)
        + "&galeraAllowedState=4";
  }

  Jdbi direct(int node) {
    return Jdbi.create(nodes.get(node).url());
  }

  @Override
  public void empty() {
    Sql.empty(nodes.get(0).url() + "&sessionVariables=wsrep_sync_wait=7");
  }

  @Override
  public JdbiHeadroom start(Consumer<HeadroomBuilder<?>> settings) {
    JdbiHeadroom.Builder builder = JdbiHeadroom.builder(pool);
    settings.accept(builder);
    return builder.build();
  }

  @Override
  public <T> T joined(JdbiHeadroom instance, Function<Headroom, T> work) {
    return Jdbi.create(pool).inTransaction(handle -> work.apply(instance.in(handle)));
  }

  @Override
  public void close() {
    pool.close();
    cluster.close();
  }
}
