package dev.headroom.bench.builds;

import dev.headroom.bench.rivals.Contender;
import dev.headroom.bench.rivals.Counters;
import dev.headroom.bench.rivals.Rival;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.servers.Site;
import java.sql.SQLException;

/** A way to call Headroom, in which each build competes. The fields are those of {@link Rival}. */
public record Usage(String name, String method, String lacks, Opener opener) implements Contender {
  public static final Usage OWN =
      new Usage("headroom", "`deduct` on its own.", "", Subject::onItsOwn);
  public static final Usage JOINED =
      new Usage(
          "headroom-joined",
          "`in(connection).deduct`, last in the caller's transaction.",
          "A counter takes one request a commit.",
          Subject::joined);
  public static final Usage RESERVE_CONFIRM =
      new Usage(
          "headroom",
          "`reserve` on its own, then the inserts and a joined `confirm`.",
          "",
          Subject::reserveThenConfirm);
  public static final Usage TENANTS =
      new Usage("headroom", "`tenant(t).deduct` on its own.", "", Subject::tenantPerItem);
  public static final Usage SPRING =
      new Usage(
          "headroom-spring", "The starter's bean, outside a transaction.", "", Subject::spring);
  public static final Usage SPRING_JOINED =
      new Usage(
          "headroom-spring-joined",
          "The starter's bean inside a `TransactionTemplate`, whose own cost counts too.",
          JOINED.lacks(),
          Subject::springJoined);

  /** Opens a build for this usage. */
  public interface Opener {
    Counters open(Subject subject, Site site, Shelf shelf) throws SQLException;
  }

  public Rival of(Build build) {
    return new Rival(
        build.name(name),
        method,
        lacks,
        (site, shelf) -> opener.open(build.subject(), site, shelf));
  }
}
