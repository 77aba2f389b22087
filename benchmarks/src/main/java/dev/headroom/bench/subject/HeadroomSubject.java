package dev.headroom.bench.subject;

import dev.headroom.Line;
import dev.headroom.bench.builds.Subject;
import dev.headroom.bench.driver.Entry;
import dev.headroom.bench.driver.Ids;
import dev.headroom.bench.rivals.Counters;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.servers.Site;
import dev.headroom.jdbi.JdbiHeadroom;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;

/** The way into this package. A build's class loader finds it by name. */
public final class HeadroomSubject implements Subject {
  @Override
  public Installed onItsOwn(Site site, Shelf shelf) throws SQLException {
    return HeadroomCounters.open(site, shelf);
  }

  @Override
  public Counters joined(Site site, Shelf shelf) throws SQLException {
    HeadroomCounters counters = HeadroomCounters.open(site, shelf);
    return counters.calling(counters::deductJoined);
  }

  @Override
  public Counters reserveThenConfirm(Site site, Shelf shelf) throws SQLException {
    HeadroomCounters counters = HeadroomCounters.open(site, shelf);
    return counters.calling(counters::reserveThenConfirm);
  }

  @Override
  public Counters tenantPerItem(Site site, Shelf shelf) throws SQLException {
    return new HeadroomCounters(site, shelf, true);
  }

  @Override
  public Counters spring(Site site, Shelf shelf) throws SQLException {
    HeadroomCounters counters = HeadroomCounters.open(site, shelf);
    return counters.calling(new SpringApp(site, counters.database()).bean::deduct);
  }

  @Override
  public Counters springJoined(Site site, Shelf shelf) throws SQLException {
    HeadroomCounters counters = HeadroomCounters.open(site, shelf);
    SpringApp app = new SpringApp(site, counters.database());
    return counters.calling((id, lines) -> app.inTransaction(bean -> bean.deduct(id, lines)));
  }

  @Override
  public Peer peer(DataSource pool) {
    JdbiHeadroom headroom = JdbiHeadroom.builder(pool).build();
    List<Line> lines = Interfaces.lines(1);
    return new Peer() {
      @Override
      public void run() {
        headroom.deduct(Ids.next(), lines).orThrow();
      }

      @Override
      public void close() {
        headroom.close();
      }
    };
  }

  @Override
  public List<Entry> writes(Site site) throws SQLException {
    return WriteCases.on(site);
  }

  @Override
  public List<Entry> reads(Site site) throws SQLException {
    return ReadCases.on(site);
  }

  @Override
  public List<Entry> upkeep(Site site) throws SQLException {
    return UpkeepCases.on(site);
  }
}
