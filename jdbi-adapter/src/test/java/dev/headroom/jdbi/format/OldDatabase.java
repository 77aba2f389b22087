package dev.headroom.jdbi.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.internal.migration.Migration;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.locator.ClasspathSqlLocator;

/** A database with the schema of an older version, and rows that this version wrote. */
public record OldDatabase(DatabaseKind kind, String url) {
  public static OldDatabase of(DatabaseKind kind) {
    return new OldDatabase(kind, kind.newDatabase()).fillInFormat1();
  }

  @CanIgnoreReturnValue
  public OldDatabase fillInFormat1() {
    run("V1");
    insertRows();
    return this;
  }

  @CanIgnoreReturnValue
  public OldDatabase fillInFormat2() {
    run("V2");
    insertRowsOfFormat2();
    return this;
  }

  OldDatabase fillInFormat3() {
    run("V3");
    insert("schema-3-rows.sql");
    return this;
  }

  /** Fills the empty tables of format 1. */
  public void insertRows() {
    insert("schema-1-rows.sql");
  }

  /** Fills the empty tables of format 2. */
  public void insertRowsOfFormat2() {
    insert("schema-2-rows.sql");
  }

  void insert(String dump) {
    String rows = ClasspathSqlLocator.create().getResource("dumps/" + dump);

    String spelled =
        switch (kind) {
          case POSTGRES -> rows.replaceAll("X'(\\w*)'", "decode('$1', 'hex')");
          case MYSQL, MARIADB -> rows.replace("\\", "\\\\");
          case H2 -> rows;
        };
    execute(spelled);
  }

  void run(String... versions) {
    for (String version : versions) {
      execute(ClasspathSqlLocator.create().getResource(releasedFile(kind, version)));
    }
  }

  /** Returns where a schema file is as it was released. MySQL's V2 has since lost its views. */
  public static String releasedFile(DatabaseKind kind, String version) {
    boolean changed = version.equals("V2") && kind.schemaLocation().endsWith("mysql");
    return (changed ? "released/mysql" : kind.schemaLocation()) + "/" + version + "__headroom.sql";
  }

  void execute(String script) {
    Jdbi.create(url).useHandle(handle -> handle.createScript(script).executeAsSeparateStatements());
  }

  List<String> column(String query) {
    return Jdbi.create(url).withHandle(handle -> handle.select(query).mapTo(String.class).list());
  }

  long count(String from) {
    return Long.parseLong(column("SELECT COUNT(*) FROM " + from).get(0));
  }

  void copy() throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      copyOn(connection);
    }
  }

  void copyOn(Connection connection) throws SQLException {
    boolean binary = kind.schemaLocation().endsWith("mysql");
    new Migration(connection, text -> binary ? text.getBytes(UTF_8) : text).run();
  }
}
