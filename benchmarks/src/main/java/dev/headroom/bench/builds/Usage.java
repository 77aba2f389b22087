package dev.headroom.bench.builds;

import dev.headroom.bench.rivals.Contender;
import dev.headroom.bench.rivals.Rival;

/** A way to call Headroom, in which each build competes. */
public record Usage(String name, Host host, Call call) implements Contender {
  public static final Usage OWN = new Usage("headroom", Host.OWN_POOL, Call.DEDUCT);
  public static final Usage APP_POOL = new Usage("headroom-app-pool", Host.APP_POOL, Call.DEDUCT);
  public static final Usage ASYNC = new Usage("headroom-async", Host.OWN_POOL, Call.DEDUCT);
  public static final Usage CONSUME = new Usage("headroom-consume", Host.OWN_POOL, Call.CONSUME);
  public static final Usage JOINED = new Usage("headroom-joined", Host.OWN_POOL, Call.JOINED);
  public static final Usage HOLD = new Usage("headroom-hold", Host.OWN_POOL, Call.HOLD);
  public static final Usage SPRING = new Usage("headroom-spring", Host.SPRING, Call.DEDUCT);
  public static final Usage SPRING_JOINED =
      new Usage("headroom-spring-joined", Host.SPRING, Call.JOINED);

  /** How the instance is built. */
  public enum Host {
    /** From a URL. */
    OWN_POOL,
    /** From the application's DataSource. */
    APP_POOL,
    /** By the starter. */
    SPRING
  }

  /** What a request calls. */
  public enum Call {
    /** {@code deduct} on its own; in a checkout, through {@code with(writer, order)}. */
    DEDUCT,
    CONSUME,
    /** {@code deduct}, last in the caller's transaction. */
    JOINED,
    /** {@code reserve} on its own, then {@code confirm} in the caller's transaction. */
    HOLD
  }

  public Rival of(Build build) {
    return Rival.of(
        build.name(name), (site, shelf) -> build.subject().open(this, site, site.sandbox(), shelf));
  }
}
