package dev.headroom.bench.builds;

import dev.headroom.bench.driver.Callers;
import dev.headroom.bench.driver.Entry;
import dev.headroom.bench.rivals.Counters;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.servers.Sandbox;
import dev.headroom.bench.servers.Site;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;

/** One build of Headroom, as the workloads see it. No type of Headroom's may appear here. */
public interface Subject {
  /** Headroom on a database of its own. */
  interface Installed extends Counters {
    Sandbox database();
  }

  /** One more instance on existing tables. Each run deducts one unit of the first item. */
  interface Peer extends Callers.Task, AutoCloseable {
    @Override
    void close();
  }

  Installed onItsOwn(Site site, Shelf shelf) throws SQLException;

  Counters joined(Site site, Shelf shelf) throws SQLException;

  Counters reserveThenConfirm(Site site, Shelf shelf) throws SQLException;

  Counters tenantPerItem(Site site, Shelf shelf) throws SQLException;

  Counters spring(Site site, Shelf shelf) throws SQLException;

  Counters springJoined(Site site, Shelf shelf) throws SQLException;

  Peer peer(DataSource pool);

  List<Entry> writes(Site site) throws SQLException;

  List<Entry> reads(Site site) throws SQLException;

  List<Entry> upkeep(Site site) throws SQLException;
}
