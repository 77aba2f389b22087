package dev.headroom.jdbi.format;

import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Data that schema version 2 wrote. Every later version must pass this with the dump unchanged. */
@ParameterizedClass
@EnumSource(DatabaseKind.class)
class SecondFormatTest extends SecondFormatChecks {
  @Parameter private DatabaseKind kind;

  @Override
  protected JdbiHeadroom.Builder onStoredData() {
    OldDatabase database = new OldDatabase(kind, kind.newDatabase());
    return JdbiHeadroom.builder(database.fillInFormat2().url()).installSchema();
  }
}
