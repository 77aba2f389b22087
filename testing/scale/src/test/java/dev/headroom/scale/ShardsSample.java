package dev.headroom.scale;

import dev.headroom.Counter;
import dev.headroom.jdbi.JdbiHeadroom;
import java.io.File;
import java.io.IOException;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.apache.shardingsphere.driver.api.yaml.YamlShardingSphereDataSourceFactory;

/** The code in docs/scaling.md, so that it compiles. */
final class ShardsSample {
  private ShardsSample() {}

  static void sell(Counter shoes) throws IOException, SQLException {
    DataSource shards =
        YamlShardingSphereDataSourceFactory.createDataSource(new File("shardingsphere.yaml"));
    JdbiHeadroom headroom = JdbiHeadroom.builder(shards).build();
    headroom.tenant("shop-7").deduct("order-1", shoes.line(1)).orThrow();
  }
}
