package dev.headroom.bench.workloads;

import static dev.headroom.bench.servers.Setting.FAR;
import static dev.headroom.bench.servers.Setting.NEAR;

import dev.headroom.bench.builds.Build;
import dev.headroom.bench.driver.Audited;
import dev.headroom.bench.driver.ClosedLoop;
import dev.headroom.bench.driver.Entry;
import dev.headroom.bench.driver.Fleet;
import dev.headroom.bench.driver.Pace;
import dev.headroom.bench.driver.Row;
import dev.headroom.bench.jpa.Style;
import dev.headroom.bench.jpa.UpdateLast;
import dev.headroom.bench.rivals.Counters;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.servers.Setting;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** The {@link Checkout} of a Spring Data JPA application. */
final class JpaCheckout extends Workload {
  private static final String OURS = "headroom-jpa";
  private static final int WARM_UP_CALLS = 30_000;
  private static final AtomicBoolean WARMED_UP = new AtomicBoolean();
  private static final Shelf SHELF = Shelf.ample(1).withCheckout();

  private final int instances;
  private final int callers;
  private final boolean overHttp;

  private JpaCheckout(String name, String title, int instances, boolean overHttp, Setting... in) {
    super(name, "Spring Data JPA checkout of one item" + title, in);
    this.instances = instances;
    this.callers = instances == 1 ? CALLERS : instances * CALLERS_AN_INSTANCE;
    this.overHttp = overHttp;
  }

  static JpaCheckout onOneInstance() {
    return new JpaCheckout("jpa", ", 64 blocking callers", 1, false, NEAR, FAR, Setting.POSTGRES);
  }

  static JpaCheckout onThreeInstances() {
    return new JpaCheckout("jpa-3", " on 3 instances, 96 blocking callers in all", 3, false, FAR);
  }

  static JpaCheckout overHttp() {
    return new JpaCheckout("jpa-http", " over HTTP, 64 callers", 1, true, NEAR, FAR);
  }

  @Override
  public void run(Bench bench) throws Exception {
    boolean isPlain = instances == 1 && !overHttp;
    Style uuids = new Style(false, overHttp);
    Style identity = new Style(true, overHttp);
    List<Style> styles = overHttp ? List.of(uuids) : List.of(uuids, identity);
    if (!WARMED_UP.getAndSet(true)) {
      warmUp(bench, styles);
    }
    for (Style style : styles) {
      bench.enterCases(build -> List.of(entry(bench, build, style, false)));
      if (isPlain && style.equals(uuids) && bench.wantsEveryone()) {
        bench.enterCases(build -> List.of(entry(bench, build, style, true)));
      }
      bench.enterBlocking(style.label(), SHELF, callers, UpdateLast.of(style));
    }
    // Each new application has proxies and persisters of its own, which undo some compiled code.
    // With IDENTITY ids a call takes up to 60 ms, so a usual turn would be mostly its start.
    Pace longer = bench.pace.withWarmupTimes(overHttp ? 11 : 7).withTurnsTimes(2);
    bench.compare(new Pace(longer.rounds(), longer.turn(), longer.warmup(), WARM_UP_CALLS));
    if (isPlain) {
      target(bench, uuids, 16, 13);
      target(bench, identity, 8, 5);
    }
  }

  /** Spring and Hibernate are a lot to compile, and the rival would take minutes for the calls. */
  private void warmUp(Bench bench, List<Style> styles) throws Exception {
    for (Style style : styles) {
      bench.enterCases(build -> List.of(entry(bench, build, style, false)));
    }
    Pace longer = bench.pace.withWarmupTimes(5);
    bench.warmUp(new Pace(longer.rounds(), longer.turn(), longer.warmup(), WARM_UP_CALLS));
  }

  private Entry entry(Bench bench, Build build, Style style, boolean joined) {
    return new Entry(
        style.label(),
        joined ? OURS + "-joined" : OURS,
        () -> {
          Counters first = build.subject().jpa(bench.site, style, joined);
          bench.site.analyse();
          return instances == 1
              ? ClosedLoop.blocking(new Audited(first, SHELF), callers)
              : Fleet.blocking(first, SHELF, instances, callers);
        });
  }

  private static void target(Bench bench, Style style, double near, double far) {
    String ours = Row.label(style.label(), OURS);
    String theirs = Row.label(style.label(), UpdateLast.NAME);
    bench.target(NEAR, near, ours, theirs);
    bench.target(FAR, far, ours, theirs);
  }
}
