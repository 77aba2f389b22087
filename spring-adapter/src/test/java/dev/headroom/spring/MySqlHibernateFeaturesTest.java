package dev.headroom.spring;

import dev.headroom.testservers.TestServer;

class MySqlHibernateFeaturesTest extends HibernateFeaturesContract {
  @Override
  String url() {
    return TestServer.primary().newDatabase();
  }
}
