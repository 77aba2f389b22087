package dev.headroom.internal.commit;

/**
 * The two ways to take an attempt from its first plan, which is made on cached counters, to its
 * write set. They differ in whether callers' rows are written before the counters are locked.
 */
public enum Strategy {
  /**
   * Rows first, lock last. The ids and the callers' rows are written for the verdicts that the
   * cache suggests. The counters are then locked only to take and commit.
   */
  OPTIMISTIC {
    @Override
    public void apply(Attempt attempt, Writers writers, Runnable awaitTurn) {
      boolean noWriters = writers.areNone();
      if (noWriters && attempt.writeIfAllIsAsCached()) {
        return;
      }
      attempt.claimIds(noWriters);
      attempt.leaveOut(writers.run(attempt.plan()));
      awaitTurn.run();
      writers.confirm(attempt.plan());
      if (!attempt.writeIfCountersAreAsCached()) {
        attempt.lockCounters();
        writers.confirm(attempt.plan());
        attempt.write();
      }
    }
  },

  /**
   * Lock, plan, write. Nothing that it writes depends on the cache, so it makes progress where the
   * cache keeps being wrong, as at a sell-out.
   */
  LOCKED {
    @Override
    public void apply(Attempt attempt, Writers writers, Runnable awaitTurn) {
      attempt.claimIds(false);
      awaitTurn.run();
      attempt.lockCounters();
      attempt.leaveOut(writers.run(attempt.plan()));
      writers.confirm(attempt.plan());
      attempt.write();
    }
  };

  /**
   * Writes the attempt's plan. The caller commits.
   *
   * @param awaitTurn returns once the batch ahead on the same counters has committed
   */
  public abstract void apply(Attempt attempt, Writers writers, Runnable awaitTurn);
}
