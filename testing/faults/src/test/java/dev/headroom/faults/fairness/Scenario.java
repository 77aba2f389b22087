package dev.headroom.faults.fairness;

import static dev.headroom.faults.fairness.Cause.BUSY_POOL;
import static dev.headroom.faults.fairness.Cause.EXPIRED_HOLDS;
import static dev.headroom.faults.fairness.Cause.FULL_QUEUE;
import static dev.headroom.faults.fairness.Cause.HELD_POOL;
import static dev.headroom.faults.fairness.Cause.LIMIT_FUNCTION;
import static dev.headroom.faults.fairness.Cause.LOCK;
import static dev.headroom.faults.fairness.Cause.WRITER;

import dev.headroom.faults.fairness.HeapProbe.Load;
import java.util.List;

/**
 * One kind of trouble.
 *
 * @param name how {@code scripts/soak fairness} names it
 * @param causes why its own calls may be refused
 */
record Scenario(String name, Script script, List<Cause> causes) {
  /** Sets up, starts the others, and makes the trouble. */
  interface Script {
    void play(Stage stage) throws Exception;
  }

  /** Those that could leave the JVM short of threads or memory come last. */
  static final List<Scenario> ALL =
      List.of(
          of("locked-item", LockTrouble::floodOnOneItem, LOCK, FULL_QUEUE),
          of("locked-counters", LockTrouble::manyCounters, LOCK),
          of("locked-tenants", LockTrouble::manyTenants, LOCK),
          of("locked-id", LockTrouble::heldIds, LOCK),
          of("gap-lock", LockTrouble::expiryInAnOpenTransaction),
          of("hung-limit", CallerTrouble::limitFunctionHangsOnce, LIMIT_FUNCTION),
          of("empty-pool", PoolTrouble::asyncCallWithALimitFunction, BUSY_POOL),
          of("held-pool", PoolTrouble::callersHoldEveryConnection, HELD_POOL),
          of("locked-buyer", WriterTrouble::oneLockedBuyer, LOCK, WRITER),
          of("locked-buyers", WriterTrouble::severalLockedBuyers, LOCK, WRITER),
          of("throwing-writer", WriterTrouble::alwaysThrows, WRITER, FULL_QUEUE),
          of("bad-rows", WriterTrouble::someRowsAreBad, WRITER),
          of("slow-writer", WriterTrouble::slowAndReadsTheOutcome),
          of("slow-statement", WriterTrouble::slowStatement),
          of("hung-value", WriterTrouble::hangsForOneValue, WRITER),
          of("unique-balance", WriterTrouble::uniqueBalanceOnTwoInstances),
          of("cached-windows", MemoryTrouble::cachedWindows),
          of("cached-lots", MemoryTrouble::cachedLots),
          of("cached-keys", stage -> MemoryTrouble.probe(stage, Load.CACHED_KEYS)),
          of("cached-holds", stage -> MemoryTrouble.probe(stage, Load.CACHED_HOLDS)),
          of("wide-deduct", MemoryTrouble.wideCall(Load.WIDE_DEDUCT)),
          of("wide-levels", MemoryTrouble.wideCall(Load.WIDE_LEVELS)),
          of("wide-balances", MemoryTrouble.wideCall(Load.WIDE_BALANCES)),
          of("wide-check", MemoryTrouble.wideCall(Load.WIDE_CHECK)),
          of("many-tenants", BulkTrouble::manyTenants, FULL_QUEUE),
          of("many-readers", CallerTrouble::manyReaders, FULL_QUEUE, BUSY_POOL),
          of("many-due-holds", BulkTrouble::manyDueHolds, EXPIRED_HOLDS),
          of("waiting-callbacks", CallerTrouble::callbacksWaitForFutures, FULL_QUEUE),
          of("large-due-holds", BulkTrouble::largeDueHolds, EXPIRED_HOLDS),
          of("large-releases", BulkTrouble::largeReleases, FULL_QUEUE));

  private static Scenario of(String name, Script script, Cause... causes) {
    return new Scenario(name, script, List.of(causes));
  }

  static Scenario named(String name) {
    return ALL.stream()
        .filter(scenario -> scenario.name.equals(name))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException("There is no scenario " + name + " in " + ALL));
  }

  @Override
  public String toString() {
    return name;
  }
}
