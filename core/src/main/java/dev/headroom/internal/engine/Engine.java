package dev.headroom.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.headroom.CallListener;
import dev.headroom.Headroom;
import dev.headroom.NotAppliedException;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import dev.headroom.Write;
import dev.headroom.internal.Micros;
import dev.headroom.internal.Settings;
import dev.headroom.internal.TenantNames;
import dev.headroom.internal.commit.Failures;
import dev.headroom.internal.commit.RowCache;
import dev.headroom.internal.limits.CallLimitResolver;
import dev.headroom.internal.limits.LimitFunctions;
import dev.headroom.internal.maintenance.Upkeep;
import dev.headroom.internal.memory.MemoryStore;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.plan.Op;
import dev.headroom.internal.plan.Outcomes;
import dev.headroom.internal.schedule.GroupCommit;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.FollowerScope;
import dev.headroom.spi.StoreReader;
import dev.headroom.spi.TransactionEnd;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Wires the parts together, and closes them in order. */
public final class Engine implements AutoCloseable {
  /** More would only wait for the pool's connections, and make the writes wait too. */
  private static final int READS_AT_ONCE = 10;

  final Settings settings;
  final LimitFunctions limits;
  final GroupCommit commits;
  final Upkeep upkeep;
  final RowCache cache = new RowCache();
  private final CounterStore store;
  private final Semaphore readers;
  final JoinedQueues joinedQueues;

  /** Gives each call's work its transaction. Null until a framework such as Spring has set it. */
  private volatile @Nullable Supplier<CallListener> workHost;

  public Engine(CounterStore store, Settings settings) {
    this.store = store;
    this.settings = settings;
    this.joinedQueues = new JoinedQueues(settings.listener());
    boolean inMemory = store instanceof MemoryStore;
    this.workHost = inMemory ? () -> CallListener.NONE : null;
    // In memory, work holds the store's lock. Its reads must not queue behind reads that wait for
    // it.
    this.readers = new Semaphore(inMemory ? Integer.MAX_VALUE : READS_AT_ONCE, true);
    this.limits = new LimitFunctions(settings);
    this.commits = new GroupCommit(store, settings, cache, !inMemory);
    this.upkeep = new Upkeep(store, commits, settings, tenant -> new View(this, tenant, null));
    settings.listener().onStart(commits::depth, settings.sweeper());
    upkeep.start();
  }

  public Headroom onItsOwn() {
    return new View(this, "", null);
  }

  public Headroom joinedTo(CounterStore transaction, @Nullable TransactionEnd end) {
    return new View(this, "", new Joined(this, transaction, end));
  }

  public void runFollowersIn(FollowerScope<CounterStore> scope) {
    upkeep.followers().runIn(scope);
  }

  public void hostWork(Supplier<CallListener> host) {
    workHost = host;
  }

  public void dropCachedLimits() {
    limits.forget();
  }

  void requireWorkHost() {
    if (workHost == null) {
      throw new IllegalStateException(
          "with(Runnable) runs its work in a Spring transaction, and needs a SpringHeadroom."
              + " Without Spring, pass a BatchWriter to with(writer, value)");
    }
  }

  /** Notifies the listeners that a call begins. It runs on the calling thread. */
  void begin(Command command, CallListener.Mode mode) {
    Supplier<CallListener> host = workHost;
    if (host != null && command.hasWriter() && mode != CallListener.Mode.JOINED) {
      command.host(host.get());
    }
    command.begin(settings.listener(), mode);
  }

  /**
   * Returns a call's outcome or throws its failure, after reporting either to the listeners.
   *
   * @param joined the caller's transaction, if the call is in one
   */
  Outcome end(
      Command command, Supplier<Decision> decision, long startedNanos, @Nullable Joined joined) {
    Operation operation = command.op().operation();
    Outcome outcome;
    try {
      outcome = Outcomes.of(decision.get(), command);
    } catch (RuntimeException | Error e) {
      command.listener().onFailure(e);
      settings.listener().onFailure(operation, e, System.nanoTime() - startedNanos);
      command.host().onFailure(e);
      throw e;
    }
    command.listener().onOutcome(outcome);
    if (joined != null && outcome instanceof Outcome.Applied applied) {
      joined.report(operation, applied, System.nanoTime() - startedNanos);
    } else {
      settings.listener().onOutcome(operation, outcome, System.nanoTime() - startedNanos);
    }
    command.host().onOutcome(outcome);
    return outcome;
  }

  /** Checks a write, and applies the tenant, note and writers that its views have added. */
  Command command(Write write, String tenant, long startedNanos) {
    if (write instanceof Op.OfUser op) {
      return checked(op, arguments(tenant, startedNanos));
    }
    if (write instanceof DecoratedWrite.InTenant in) {
      return command(in.write(), TenantNames.stored(in.name()), startedNanos);
    }
    if (write instanceof DecoratedWrite.Amended amended) {
      Command command = command(amended.write(), tenant, startedNanos);
      amended.amendment().accept(command);
      return command;
    }
    throw new IllegalArgumentException(
        "write must be one that Headroom made, not a " + requireNonNull(write, "write").getClass());
  }

  Arguments arguments(String tenant, long startedNanos) {
    return new Arguments(
        tenant, settings.clock().instant(), new CallLimitResolver(limits, tenant, startedNanos));
  }

  /** Checks a write's arguments. A limit function may be started here, but never by the planner. */
  private static Command checked(Op.OfUser op, Arguments in) {
    Command command = op.check(in);
    if (op.usesOwnLimits()) {
      ((CallLimitResolver) in.resolver()).use(command.items(), Micros.of(in.time()));
    }
    return command;
  }

  /** Reads on Headroom's own connections, when it is this read's turn. */
  <T> T read(Function<StoreReader, T> reads) {
    // An interrupted task may still read while it cleans up, just as it may release a hold.
    boolean interrupted = Thread.interrupted();
    try {
      if (!readers.tryAcquire(settings.timeout().toNanos(), TimeUnit.NANOSECONDS)) {
        throw new NotAppliedException(
            "Timed out waiting for a connection, in the queue of other reads", null);
      }
      try {
        return Failures.read(store, false, reads);
      } finally {
        readers.release();
      }
    } catch (InterruptedException e) {
      interrupted = true;
      throw new NotAppliedException("The caller was interrupted", e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public void close() {
    commits.refuseNewCalls();
    upkeep.close();
    commits.close();
    limits.close();
    store.close();
  }
}
