package dev.headroom.jdbi;

import dev.headroom.testservers.TestServer;
import java.util.UUID;

/** The supported databases, for a test that takes one as its parameter. */
public enum DatabaseKind {
  MYSQL("mysql"),
  MARIADB("mysql"),
  POSTGRES("postgresql"),
  H2("h2");

  private final String schemaFolder;

  DatabaseKind(String schemaFolder) {
    this.schemaFolder = schemaFolder;
  }

  /** Returns the class path folder of its schema files. */
  public String schemaLocation() {
    return "dev/headroom/jdbi/schema/" + schemaFolder;
  }

  /** Creates a database without tables, and returns its URL. */
  public String newDatabase() {
    return this == H2
        ? "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1"
        : server().newDatabase();
  }

  public SqlFixture newFixture() {
    return this == H2 ? SqlFixture.h2() : SqlFixture.on(server());
  }

  private TestServer server() {
    return switch (this) {
      case MYSQL ->
          TestServer.primary().url().startsWith("jdbc:mysql:")
              ? TestServer.primary()
              : TestServer.shared("mysql");
      case MARIADB -> TestServer.shared("mariadb");
      case POSTGRES -> TestServer.shared("postgres");
      case H2 -> throw new IllegalStateException("H2 is embedded");
    };
  }
}
