package dev.headroom.scale;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.Headroom;
import dev.headroom.HeadroomBuilder;
import dev.headroom.contract.JoinableFixture;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.testservers.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import javax.sql.DataSource;
import org.apache.shardingsphere.driver.api.yaml.YamlShardingSphereDataSourceFactory;
import org.jdbi.v3.core.Jdbi;

/** Two MySQL servers behind ShardingSphere-JDBC, configured by docs/shardingsphere.yaml. */
final class Shards implements JoinableFixture<JdbiHeadroom> {
  final List<TestServer> servers = List.of(TestServer.start("mysql"), TestServer.start("mysql"));
  final DataSource dataSource;
  final Jdbi routed;

  /** A shard's pool refuses callers that it cannot serve soon, so they must not outnumber it. */
  private final Semaphore callers = new Semaphore(16);

  Shards() {
    servers.forEach(server -> JdbiHeadroom.builder(server.url()).installSchema().build().close());
    dataSource = open(configuration(servers.get(0).url(), servers.get(1).url()));
    routed = Jdbi.create(dataSource);
  }

  /** Returns the shipped file, with only the addresses and credentials replaced. */
  static String configuration(String... urls) {
    try (InputStream file = Shards.class.getResourceAsStream("/shardingsphere.yaml")) {
      String yaml = new String(file.readAllBytes(), UTF_8);
      for (String url : urls) {
        Address shard = new Address(url);
        yaml =
            yaml.replaceFirst("jdbc:mysql://shard-\\S+", Matcher.quoteReplacement(url))
                .replaceFirst("username: shop", "username: " + shard.user())
                .replaceFirst("password: change-me", "password: '" + shard.password() + "'");
      }
      return yaml;
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }

  static DataSource open(String yaml) {
    try {
      return YamlShardingSphereDataSourceFactory.createDataSource(yaml.getBytes(UTF_8));
    } catch (SQLException | IOException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns a shard itself, without ShardingSphere. */
  Jdbi direct(int shard) {
    return Jdbi.create(servers.get(shard).url());
  }

  @Override
  public void empty() {
    servers.forEach(server -> Sql.empty(server.url()));
  }

  @Override
  public JdbiHeadroom start(Consumer<HeadroomBuilder<?>> settings) {
    JdbiHeadroom.Builder builder = JdbiHeadroom.builder(dataSource);
    settings.accept(builder);
    return builder.build();
  }

  @Override
  public <T> T joined(JdbiHeadroom instance, Function<Headroom, T> work) {
    callers.acquireUninterruptibly();
    try {
      return routed.inTransaction(handle -> work.apply(instance.in(handle)));
    } finally {
      callers.release();
    }
  }

  @Override
  public void close() {
    try {
      ((AutoCloseable) dataSource).close();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    } finally {
      servers.forEach(TestServer::close);
    }
  }

  @Override
  public boolean isSharded() {
    return true;
  }
}
