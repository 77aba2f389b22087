package dev.headroom.internal.engine;

import dev.headroom.Headroom;
import dev.headroom.internal.Settings;
import dev.headroom.internal.audit.Upkeep;
import dev.headroom.internal.queue.GroupCommit;
import dev.headroom.internal.transaction.Hints;
import dev.headroom.internal.transaction.JoinedRunner;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.TransactionEnd;

/** Wires the parts together, and closes them in order. */
public final class Engine implements AutoCloseable {
  private static final String DEFAULT_TENANT = "";

  final Settings settings;
  final LimitLookups limits;
  final GroupCommit commits;
  final Upkeep upkeep;
  private final CounterStore store;
  private final Hints hints = new Hints();

  public Engine(CounterStore store, Settings settings) {
    this.store = store;
    this.settings = settings;
    this.limits = new LimitLookups(hints, settings.timeout());
    this.commits = new GroupCommit(store, settings, hints);
    this.upkeep = new Upkeep(store, commits, settings);
    settings.listener().onStart(commits::depth, settings.sweeper());
    upkeep.start();
  }

  public Headroom onItsOwn() {
    return new View(
        this,
        new Scope(DEFAULT_TENANT, store, commits::run, false, committed -> committed.accept(true)));
  }

  public Headroom joinedTo(CounterStore transaction, TransactionEnd end) {
    JoinedRunner joined = new JoinedRunner(transaction, settings, hints);
    Runner runner = (tenant, command, started) -> joined.run(tenant, command);
    return new View(this, new Scope(DEFAULT_TENANT, transaction, runner, true, end));
  }

  @Override
  public void close() {
    upkeep.close();
    commits.close();
    limits.close();
    store.close();
  }
}
