package dev.headroom.spring;

import dev.headroom.testservers.TestServer;
import org.junit.jupiter.api.Tag;

@Tag("matrix")
class MariaDbWorkTest extends WorkContract {
  @Override
  String url() {
    return TestServer.shared("mariadb").newDatabase();
  }
}
