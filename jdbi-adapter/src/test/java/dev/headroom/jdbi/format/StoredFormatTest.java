package dev.headroom.jdbi.format;

import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.locator.ClasspathSqlLocator;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Data that schema version 1 wrote. Every later version must pass this with the dump unchanged. */
@ParameterizedClass
@EnumSource(DatabaseKind.class)
class StoredFormatTest extends FirstFormatChecks {
  @Parameter private DatabaseKind kind;

  @Override
  protected JdbiHeadroom.Builder onStoredData() {
    String url = kind == DatabaseKind.MYSQL ? wholeDump() : OldDatabase.of(kind).url();
    return JdbiHeadroom.builder(url).installSchema();
  }

  private static String wholeDump() {
    String url = DatabaseKind.MYSQL.newDatabase();
    String dump = ClasspathSqlLocator.create().getResource("dumps/mysql-schema-1.sql");
    Jdbi.create(url).useHandle(handle -> handle.createScript(dump).execute());
    return url;
  }
}
