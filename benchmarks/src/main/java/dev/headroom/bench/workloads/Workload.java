package dev.headroom.bench.workloads;

import dev.headroom.bench.servers.Engine;
import java.util.List;

/** One page of results. */
public abstract class Workload {
  static final int CALLERS = 64;
  static final String INTERFACES =
      " `plain` calls one at a time on its own. `joined` and `spring` open and commit a transaction around each call.";

  /**
   * What a workload says of itself.
   *
   * @param name how the command line and the files name it
   * @param title the page's heading
   * @param description what the load is
   * @param turns about how many times {@code --seconds} one round takes
   * @param fixedSeconds about how long setting up and warming up take on two cores
   */
  public record About(
      String name, String title, String description, double turns, int fixedSeconds) {}

  private final About about;

  Workload(String name, String title, String description, double turns, int fixedSeconds) {
    this.about = new About(name, title, description, turns, fixedSeconds);
  }

  /** Returns every workload, in the order of a full run. */
  public static List<Workload> all() {
    return List.of(
        new OneCounter(),
        new Asynchronous(),
        new ManyCounters(),
        new Carts(),
        new Checkout(),
        new LoneCaller(),
        new Tenants(),
        new Postgres(),
        new Processes(),
        new Starter(),
        new LockRefusals(),
        new SellOut(),
        new Latency(),
        new WriteOperations(),
        new ReadOperations(),
        new Upkeep(),
        // Last, since the server goes on flushing its rows for a while.
        new LargeLedger());
  }

  public final About about() {
    return about;
  }

  public Engine engine() {
    return Engine.MYSQL;
  }

  public abstract void run(Bench bench) throws Exception;
}
