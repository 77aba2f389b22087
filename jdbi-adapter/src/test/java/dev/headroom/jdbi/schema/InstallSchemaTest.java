package dev.headroom.jdbi.schema;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.SchemaException;
import dev.headroom.Stock;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import javax.sql.DataSource;
import net.ttddyy.dsproxy.support.ProxyDataSourceBuilder;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class InstallSchemaTest {
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");
  private static final int NODES = 4;

  private final List<String> ddl = new CopyOnWriteArrayList<>();

  @ParameterizedTest
  @EnumSource
  void runsDdlOnlyWhenAskedAndNeededAndRefusesANewerSchema(DatabaseKind kind) {
    String url = kind.newDatabase();
    DataSource source = beforeDdl(url, ddl::add);

    assertThatThrownBy(() -> JdbiHeadroom.builder(source).build())
        .isInstanceOf(SchemaException.class)
        .hasMessageContainingAll("installSchema()", kind.schemaLocation() + "/V3__headroom.sql");
    assertThat(ddl).isEmpty();

    try (JdbiHeadroom first = JdbiHeadroom.builder(source).installSchema().build()) {
      first.restock("delivery", SHOES.line(5)).orThrow();
    }
    assertThat(ddl).isNotEmpty();
    ddl.clear();

    try (JdbiHeadroom again = JdbiHeadroom.builder(source).installSchema().build()) {
      assertThat(again.balance(SHOES).available()).isEqualTo("5");
    }

    Jdbi.create(url).useHandle(h -> h.execute("INSERT INTO headroom_schema VALUES (99)"));
    for (JdbiHeadroom.Builder builder :
        List.of(JdbiHeadroom.builder(source), JdbiHeadroom.builder(source).installSchema())) {
      assertThatThrownBy(builder::build)
          .isInstanceOf(SchemaException.class)
          .hasMessageContainingAll("99", "Upgrade");
    }
    assertThat(ddl).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void finishesAnInstallThatWasCutShort(DatabaseKind kind) {
    String url = kind.newDatabase();
    JdbiHeadroom.builder(url).installSchema().build().close();
    Jdbi.create(url)
        .useHandle(
            handle -> {
              handle.execute("DROP TABLE headroom_schema");
              handle.execute("DROP TABLE headroom_hold CASCADE");
            });

    assertThatThrownBy(() -> JdbiHeadroom.builder(url).build()).isInstanceOf(SchemaException.class);
    try (JdbiHeadroom headroom = JdbiHeadroom.builder(url).installSchema().build()) {
      headroom.restock("delivery", SHOES.line(5)).orThrow();
      assertThat(headroom.level(SHOES).onHand()).isEqualTo("5");
    }
  }

  @ParameterizedTest
  @EnumSource(names = "H2", mode = EnumSource.Mode.EXCLUDE)
  void severalNodesInstallAtOnce(DatabaseKind kind) throws Exception {
    String url = kind.newDatabase();
    Phaser allAboutToInstall = new Phaser(NODES);
    List<Callable<Void>> nodes = new ArrayList<>();
    for (int i = 0; i < NODES; i++) {
      AtomicBoolean first = new AtomicBoolean(true);
      DataSource source =
          beforeDdl(
              url,
              sql -> {
                if (first.getAndSet(false)) {
                  allAboutToInstall.arriveAndAwaitAdvance();
                }
              });
      String id = "delivery-" + i;
      nodes.add(() -> installAsANodeAndRestock(source, id));
    }

    ExecutorService threads = Executors.newFixedThreadPool(NODES);
    try {
      for (Future<Void> node : threads.invokeAll(nodes, 120, SECONDS)) {
        node.get();
      }
    } finally {
      allAboutToInstall.forceTermination();
      threads.shutdownNow();
    }

    try (JdbiHeadroom headroom = JdbiHeadroom.builder(url).build()) {
      assertThat(headroom.balance(SHOES).available()).isEqualTo(String.valueOf(NODES));
    }
  }

  /** Loads the adapter anew, since instances that share its classes install one at a time. */
  private static Void installAsANodeAndRestock(DataSource source, String id) throws Exception {
    ClassLoader allButTheAdapter =
        new ClassLoader(JdbiHeadroom.class.getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith(JdbiHeadroom.class.getPackageName())) {
              throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
          }
        };
    URL[] adapter = {JdbiHeadroom.class.getProtectionDomain().getCodeSource().getLocation()};
    try (URLClassLoader loader = new URLClassLoader(adapter, allButTheAdapter)) {
      Object builder =
          loader
              .loadClass(JdbiHeadroom.class.getName())
              .getMethod("builder", DataSource.class)
              .invoke(null, source);
      builder.getClass().getMethod("installSchema").invoke(builder);
      try (var node = (AutoCloseable) builder.getClass().getMethod("build").invoke(builder)) {
        ((Headroom) node).restock(id, SHOES.line(1)).orThrow();
      }
    }
    return null;
  }

  @ParameterizedTest
  @CsvSource({
    "MySQL, 5.7.44",
    "MySQL, 8.0.19",
    "MySQL, 5.5.5-10.11.14-MariaDB",
    "MariaDB, 11.2.6-MariaDB",
    "MariaDB, 11.4.8-MariaDB",
    "MariaDB, 11.8.3-MariaDB",
    "MariaDB, 12.0.2-MariaDB",
    "MySQL, 5.5.5-10.6.18-MariaDB",
    "MariaDB, 10.6.18-MariaDB",
    "PostgreSQL, 14.12",
    "H2, 1.4.200 (2019-10-14)",
    "Microsoft SQL Server, 16.00.4135"
  })
  void refusesAnUnsupportedDatabase(String product, String version) {
    DataSource source =
        new DriverManagerDataSource(DatabaseKind.H2.newDatabase()) {
          @Override
          public Connection getConnection() throws SQLException {
            Connection real = super.getConnection();
            DatabaseMetaData claims =
                answering(
                    DatabaseMetaData.class,
                    real.getMetaData(),
                    Map.of(
                        "getDatabaseProductName", product, "getDatabaseProductVersion", version));
            return answering(Connection.class, real, Map.of("getMetaData", claims));
          }
        };

    assertThatThrownBy(() -> JdbiHeadroom.builder(source).installSchema().build())
        .isInstanceOf(SchemaException.class)
        .hasMessageContainingAll(product + " " + version, "Use MySQL 8.0.20+");
  }

  @Test
  void refusesAUrlThatMovesBetweenServersAtEachCommit() {
    String url = DatabaseKind.MYSQL.newDatabase().replace("jdbc:mysql:", "jdbc:mysql:loadbalance:");

    assertThatThrownBy(() -> JdbiHeadroom.builder(url).installSchema().build())
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining("loadbalance");
  }

  private static <T> T answering(Class<T> type, T real, Map<String, ?> answers) {
    return type.cast(
        Proxy.newProxyInstance(
            InstallSchemaTest.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) ->
                answers.containsKey(method.getName())
                    ? answers.get(method.getName())
                    : method.invoke(real, arguments)));
  }

  private static DataSource beforeDdl(String url, Consumer<String> action) {
    return ProxyDataSourceBuilder.create(new DriverManagerDataSource(url))
        .beforeQuery(
            (execution, queries) ->
                queries.stream()
                    .map(query -> query.getQuery())
                    .filter(sql -> sql.matches("(?is).*\\b(CREATE|ALTER|DROP)\\b.*"))
                    .forEach(action))
        .build();
  }
}
