package dev.headroom.spring;

import dev.headroom.testservers.TestServer;
import org.junit.jupiter.api.Tag;

@Tag("matrix")
class PostgreSqlHibernateFeaturesTest extends HibernateFeaturesContract {
  @Override
  String url() {
    return TestServer.shared("postgres").newDatabase();
  }
}
